\\ Writes curves/NAME.json and vectors/NAME.json for the twisted Edwards curves. In this folder: gp -q -f edwards.gp
\\
\\ Verdicts come from the definitions: the curve's equation, and [r]P = O by PARI's own group law on the equivalent
\\ curve Y^2 = X^3 + 2(a + d)X^2 + (a - d)^2 X, whose law is complete even where the Edwards law is not.

hex(n) = strprintf("\"0x%x\"", n);
big_endian(n) = strprintf("%064x", n);
little_endian(n) = strjoin(vector(32, i, strprintf("%02x", (n >> (8 * i - 8)) % 256)));
quoted(text) = Str("\"", text, "\"");
object(pairs) = Str("{", strjoin([Str(quoted(pair[1]), ": ", pair[2]) | pair <- pairs], ", "), "}");
lines(entries) = Str("[\n", strjoin(Vec(entries), ",\n"), "\n]");
save(path, text) = my(file = fileopen(path, "w")); filewrite(file, text); fileclose(file);

\\ Edwards points are pairs of integers. p, r, a, d and E are those of the curve being written.
from_edwards(P) = {
  my(x = Mod(P[1], p), y = Mod(P[2], p), X);
  if (x == 0, return(if (y == 1, [0], [0, 0] * Mod(1, p))));
  X = (a - d) * (1 + y) / (1 - y);
  [X, 2 * X / x];
}
has_coordinates(Q) = Q == [0] || Q[1] == 0 || (Q[2] != 0 && Q[1] != d - a);
to_edwards(Q) = {
  if (Q == [0], return([0, 1]));
  if (Q[1] == 0, return([0, p - 1]));
  lift([2 * Q[1] / Q[2], (Q[1] - a + d) / (Q[1] + a - d)]);
}
verdict(P) = {
  my([x, y] = P);
  if (x >= p || y >= p, return("coordinate_out_of_range"));
  if ((a * x^2 + y^2 - 1 - d * x^2 * y^2) % p, return("not_on_curve"));
  if (P == [0, 1], return("identity"));
  if (!ellisoncurve(E, from_edwards(P)), error("the map is wrong"));
  if (ellmul(E, from_edwards(P), r) == [0], "valid", "not_in_subgroup");
}
raw(P) = quoted(Str(big_endian(P[1]), big_endian(P[2])));
raw_case(P, note) = object([["point", raw(P)], ["expect", quoted(verdict(P))], ["note", quoted(note)]]);

\\ An encoding is [name, whether its sign is the parity of x, the factor from our x to its own].
sign_of(encoding, x) = my(own = lift(Mod(x, p) * encoding[3])); if (encoding[2], own % 2, own > p \ 2);
compressed_case(encoding, y, sign, note) = {
  my(x, expect, fields);
  expect = if (y >= p, "coordinate_out_of_range",
    (a - d * y^2) % p == 0 || !issquare(Mod(1 - y^2, p) / (a - d * y^2), &x), "not_on_curve",
    x == 0 && sign, "bad_flags",
    x = lift(if (sign_of(encoding, x) == sign, x, -x)); verdict([x, y]));
  fields = [["encoding", quoted(encoding[1])], ["point", quoted(little_endian(y + sign * 2^255))],
    ["expect", quoted(expect)], ["note", quoted(note)]];
  object(if (expect == "valid" || expect == "identity", concat(fields, [["raw", raw([x, y])]]), fields));
}

write_curve(name, modulus, order, h, a_value, d_value, G, encodings) = {
  my(member, torsion, cases = List(), sets = List(), compressed = List(), ys = List(), P, Q, n, y);
  p = modulus; r = order; a = Mod(a_value, p); d = Mod(d_value, p);
  E = ellinit([0, 2 * (a + d), 0, (a - d)^2, 0]);
  a = lift(a); d = lift(d);
  setrand(1);
  \\ A point of prime order r > 4 sqrt(p) leaves one multiple of r within Hasse's bound.
  if (!isprime(p) || !isprime(r) || verdict(G) != "valid" || (p + 1 - h * r)^2 > 4 * p, error("wrong parameters"));
  member = (() -> ellmul(E, from_edwards(G), random(r)));
  torsion = Set(vector(40 * h, i, ellmul(E, random(E), r)));
  if (#torsion != h, error("a torsion point is missing"));
  torsion = vecsort([T | T <- torsion, T != [0]], T -> [ellorder(E, T, h), lift(T[1]), lift(T[2])]);

  listput(cases, raw_case(G, "generator"));
  listput(cases, raw_case([p - G[1], G[2]], "minus the generator"));
  for (i = 1, 6, listput(cases, raw_case(to_edwards(member()), "random valid")));
  listput(cases, raw_case([0, 1], "identity"));
  P = to_edwards(member());
  foreach ([[[0, 0], "zeros"], [[1, 0], "(1, 0)"], [[P[2], P[1]], "coordinates swapped"], [[1, 1], "y = 1, x = 1"],
      [[P[1], P[2] + 1], "y + 1"], [[0, P[2]], "x = 0"], [[P[1] + p, P[2]], "x + p"], [[P[1], P[2] + p], "y + p"],
      [[p, 1], "the identity with x = p"], [[0, p + 1], "the identity with y = p + 1"],
      [[2^256 - 1, 2^256 - 1], "all ones"]], c, listput(cases, raw_case(c[1], c[2])));
  for (i = 1, 2,
    until (ellmul(E, Q, r) != [0], Q = random(E));
    listput(cases, raw_case(to_edwards(Q), "random on the curve")));

  foreach (torsion, T,
    n = ellorder(E, T, h);
    if (has_coordinates(T),
      listput(cases, raw_case(to_edwards(T), Str("order ", n)));
      listput(ys, [to_edwards(T)[2], Str("order ", n)]));
    P = to_edwards(elladd(E, member(), T));
    listput(cases, raw_case(P, Str("valid + order ", n, if (has_coordinates(T), "", ", at infinity"))));
    listput(ys, [P[2], Str("valid + order ", n)]);
    listput(sets, [[T, ellneg(E, T)], Str("valid + T, valid - T; T of order ", n)]));
  listput(sets, [vector(n, i, torsion[h - 1]), Str(n, " times valid + T; T of order ", n)]);
  listput(sets, [[torsion[1], torsion[h - 1], ellneg(E, elladd(E, torsion[1], torsion[h - 1]))],
    "valid + S, valid + T, valid - S - T"]);
  sets = [object([["group", quoted("g1")],
    ["points", Str("[", strjoin([raw(to_edwards(elladd(E, member(), T))) | T <- set[1]], ", "), "]")],
    ["note", quoted(set[2])]]) | set <- sets];

  y = 2;
  while (issquare(Mod(1 - y^2, p) / (a - d * y^2)), y++);
  listput(ys, [y, "the least y with no x"]);
  if (issquare(Mod(a, p) / d, &y), listput(ys, [lift(y), "x at infinity"]));
  foreach ([[p, "y = p"], [p + 1, "the identity with y = p + 1"], [2^255 - 1, "all ones"]], c, listput(ys, c));
  \\ The encodings differ only in the sign, so the first one stands for all on the bad values of y.
  for (i = 1, #encodings,
    foreach (concat([[G[2], "generator"], [to_edwards(member())[2], "random valid"], [1, "y = 1"], [p - 1, "y = -1"]],
        if (i == 1, Vec(vecsort(Vec(ys), 1, 8)), [])), c,
      for (sign = 0, 1, listput(compressed, compressed_case(encodings[i], c[1], sign, c[2])))));

  save(Str("vectors/", name, ".json"), Str("{\n\"curve\": ", quoted(name), ",\n\"g1\": ", lines(cases),
    ",\n\"g2\": [],\n\"gt\": [],\n\"pairing\": [],\n\"cancelling\": ", lines(sets),
    ",\n\"compressed\": ", lines(compressed), "\n}"));
  save(Str("curves/", name, ".json"), Str("{\n ", strjoin([Str(quoted(pair[1]), ": ", pair[2]) | pair <- [
    ["id", quoted(name)], ["p", hex(p)], ["r", hex(r)], ["fp_bytes", 32],
    ["trace", strprintf("\"%s0x%x\"", if (p + 1 < h * r, "-", ""), abs(p + 1 - h * r))],
    ["edwards", object([["a", hex(a)], ["d", hex(d)]])],
    ["g1", object([["generator", object([["raw", raw(G)]])], ["ambient_order", hex(h * r)], ["cofactor", hex(h)]])]
  ]], ",\n "), "\n}"));
}

{
  my(rfc8032 = ["rfc8032", 1, 1], arkworks = ["arkworks", 0, 1], gnark = ["gnark", 0, 1], q, root);
  q = 2^255 - 19;
  write_curve("ed25519", q, 2^252 + 27742317777372353535851937790883648493, 8, -1, -121665 / 121666,
    [15112221349535400772501151409588531511454012693041857206046113283949847762202, lift(Mod(4 / 5, q))],
    [rfc8032, arkworks]);

  q = 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001;
  write_curve("jubjub", q, 6554484396890773809930967563523245729705921265872317281365359162392183254199, 8,
    -1, -10240 / 10241,
    [8076246640662884909881801758704306714034609987455869804520522091855516602923,
      13262374693698910701929044844600465831413122818447359594527400194675274060458],
    [rfc8032, arkworks, gnark]);
  write_curve("bandersnatch", q, 13108968793781547619861935127046491459309155893440570251786403306729687672801, 4,
    -5, 45022363124591815672509500913686876175488063829319466900776701791074614335719,
    [18886178867200960497001835917649091219057080094937609519140440539760939937304,
      19188667384257783945677642223292697773471335439753913231509108946878080696678],
    [arkworks, rfc8032, gnark]);

  \\ arkworks has a = 1, so its x is ours times a root of 168700: we take the one below p/2. gnark has a = -1, and
  \\ its generator is the image of ours.
  q = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;
  root = lift(sqrt(Mod(168700, q)));
  write_curve("baby-jubjub", q, 2736030358979909402780800718157159386076813972158567259200215660948447373041, 8,
    168700, 168696,
    [5299619240641551281634865583518297030282874472190772894086521144482721001553,
      16950150798460657717958625567821834550301663161624707787222815936182638968203],
    [["circomlib", 0, 1], rfc8032, ["arkworks", 0, min(root, q - root)],
      ["gnark", 0, Mod(9671717474070082183213120605117400219616337014328744928644933853176787189663, q)
        / 5299619240641551281634865583518297030282874472190772894086521144482721001553]]);
}
quit
