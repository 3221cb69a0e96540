\\ Writes curves/bn446.json and vectors/bn446.json from the definitions. Run `gp -q bn446.gp` in this folder.
default(parisize, "256M");
setrand(1);

z = 2^110 + 2^36 + 1;
p = 36*z^4 + 36*z^3 + 24*z^2 + 6*z + 1;
r = p - 6*z^2;
w = ffgen(Mod(1, p) * (('w^6 - 16)^2 + 1), 'w);
u = ffgen(Mod(1, p) * ('u^2 + 1), 'u);
E = [ellinit([0, 257], p), ellinit([0, 257 / (16 + u)])];
order = [r, r * (2*p - r), p^4 - p^2 + 1];

\\ Prime-field coefficients, in the order of `raw`. In Fp12, u is w^6 - 16.
pair(a) = [polcoef(a.pol, 0), polcoef(a.pol, 1)];
twelve(a) = concat([[(polcoef(a.pol, i) + 16 * polcoef(a.pol, i + 6)) % p, polcoef(a.pol, i + 6)] | i <- [0, 2, 4, 1, 3, 5]]);
flat(g, P) = if (g == 3, twelve(P), #P == 1, vector(2 * g), g == 1, lift(P), concat(pair(P[1]), pair(P[2])));
raw(coefficients) = Str("\"", concat([strprintf("%0112x", c) | c <- coefficients]), "\"");
hex(n) = strprintf("\"0x%x\"", n);
times(g, P, n) = if (g == 3, P^n, ellmul(E[g], P, n));
plus(g, P, Q) = if (g == 3, P * Q, elladd(E[g], P, Q));
any(g) = if (g == 3, random(w)^((p^12 - 1) / order[3]), random(E[g]));

\\ The generator of G2 is RELIC's.
{
G = [[Mod(-1, p), Mod(16, p)], [
  0x1DFCEBAE017EC74D18BFCF2CABB36B7B53B64AD3DE65B2E1F7991A38ADB90BE52FF2AC01B15EDDAAEB92DE6338A40F24A5052A3BBA1F755D
  + 0x4CC6E0E84FC2FE13FFCB9B6F716AE188D1532B57754CA4FBD9058E3B7C6419933E76D470BA8365E21DAB35662CD74C0A381020DF944CDD2 * u,
  0x13043EE14F4BE8FBF314D15D49ACD7928DD6D12CF903D5485F8EDA2B343A2F8E43A61D9FF1FC74788DBA03B064498B143171A0885AD9EC37
  + 0x91F93BEB46071DEDF410DC5A7662DD8B4BBC8BE5D3A8662009A4C2C0577F82A2337D208379F21C65F90FE1D90482CC48DEC83BFB8AD8E45 * u], 0];
}
untwist(Q) = [subst(Q[1].pol, 'u, w^6 - 16) * w^2, subst(Q[2].pol, 'u, w^6 - 16) * w^3];
G[3] = elltatepairing(ellinit([0, 257], w), lift(G[1]) * w^0, untwist(G[2]), r)^((p^12 - 1) / r);
member(g) = times(g, G[g], 1 + random(r - 1));
if (!isprime(p) || !isprime(r) || !ellisoncurve(E[2], G[2]) || times(2, G[2], r) != [0] || G[3] == 1, error("bad parameters"));
small = vector(3, g, [q | q <- factor(order[g] / r, 2^28)[, 1], q < 2^28]);

root = vecmin(lift(polrootsmod('x^2 + 'x + 1, p)));
eigenvalue(g) = [l | l <- lift(polrootsmod('x^2 + 'x + 1, r)), times(g, G[g], l) == [root * G[g][1], G[g][2]]][1];
group(g) = Str("{\"generator\": {\"raw\": ", raw(flat(g, G[g])), "}, \"ambient_order\": ", hex(order[g]), ", \"cofactor\": ", hex(order[g] / r), ", \"primes_below_2^28\": ", Vec(small[g]), "}");
object(entries) = Str("{\n", strjoin([Str(" \"", e[1], "\": ", e[2]) | e <- entries], ",\n"), "\n}");
hexes(numbers) = Str("[", strjoin(apply(hex, numbers), ", "), "]");
level(degree, non_residue) = Str("{\"degree\": ", degree, ", \"non_residue\": ", hexes(non_residue), "}");
save(path, text) = my(file = fileopen(path, "w")); filewrite(file, text); fileclose(file);
{
save("curves/bn446.json", object([
  ["id", "\"bn446\""], ["family", "\"BN\""], ["z", hex(z)], ["p", hex(p)], ["r", hex(r)], ["fp_bytes", 56],
  ["a", hex(0)], ["b", hex(257)], ["trace", hex(p + 1 - r)],
  ["tower", Str("[", strjoin([level(2, [p - 1]), level(3, [16, 1]), level(2, [0, 0, 1, 0, 0, 0])], ", "), "]")],
  ["twist", Str("{\"a\": ", hexes([0, 0]), ", \"b\": ", hexes(pair(E[2].a6)), "}")],
  ["endomorphism", Str("{\"root\": ", hex(root), ", \"eigenvalue_g1\": ", hex(eigenvalue(1)), ", \"eigenvalue_g2\": ", hex(eigenvalue(2)), "}")],
  ["g1", group(1)], ["g2", group(2)], ["gt", group(3)]]));
}

verdict(g, P) =
{
  if (P == if (g == 3, 1, [0]), "identity", g < 3 && !ellisoncurve(E[g], P), "not_on_curve",
    times(g, P, r) == if (g == 3, 1, [0]), "valid", "not_in_subgroup");
}
entry(coefficients, expect, note) = Str("{\"point\": ", raw(coefficients), ", \"expect\": \"", expect, "\", \"note\": \"", note, "\"}");
case(g, P, note) = entry(flat(g, P), verdict(g, P), note);
torsion(g, q) = my(T); until (verdict(g, T) != "identity", T = times(g, any(g), order[g] / q)); T;
cases(g) =
{
  my(list = List([case(g, G[g], "generator"), case(g, times(g, G[g], -1), "minus the generator")]), P = member(g));
  for (i = 1, 6, listput(list, case(g, member(g), "random valid")));
  listput(list, case(g, times(g, P, r), "identity"));
  foreach ([1, #flat(g, P)], i, my(c = flat(g, P)); c[i] += p;
    listput(list, entry(c, "coordinate_out_of_range", Str("valid with p added to coefficient ", i - 1))));
  if (g < 3,
    listput(list, case(g, [P[1], P[2] + 1], "valid with y + 1"));
    listput(list, case(g, [4 * P[1], 8 * P[2]], "order r on an isomorphic curve with another b"));
    for (i = 1, 3, listput(list, case(g, any(g), "random on the curve, cofactor not cleared"))),
    listput(list, case(g, 0 * w, "zero"));
    listput(list, case(g, -P, "valid * -1, norm 1, not cyclotomic"));
    listput(list, case(g, root * P, "valid * order 3, not cyclotomic"));
    listput(list, case(g, random(w)^(p^6 - 1), "norm 1 over the half field, not cyclotomic"));
    listput(list, case(g, any(g), "random cyclotomic")));
  foreach (small[g], q, my(T = torsion(g, q));
    listput(list, case(g, T, Str("order ", q)));
    listput(list, case(g, plus(g, P, T), Str("valid + order ", q))));
  Vec(list);
}
\\ From the logarithms of each pair.
equation(logs, note) =
{
  my(pairs = [Str("[", raw(flat(1, times(1, G[1], l[1]))), ", ", raw(flat(2, times(2, G[2], l[2]))), "]") | l <- logs]);
  Str("{\"pairs\": [", strjoin(pairs, ", "), "], \"expect\": ", if (vecsum([l[1] * l[2] | l <- logs]) % r, "false", "true"), ", \"note\": \"", note, "\"}");
}
cancelling(g) =
{
  my(T = times(g, any(g), if (#small[g], order[g] / small[g][1], r)));
  if (verdict(g, T) != "not_in_subgroup", error("no outsider"));
  Str("{\"group\": \"", ["g1", "g2", "gt"][g], "\", \"points\": [", strjoin([raw(flat(g, plus(g, member(g), times(g, T, s)))) | s <- [1, -1]], ", "), "], \"note\": \"valid + T, valid - T\"}");
}
lines(items) = Str("[\n  ", strjoin(items, ",\n  "), "\n ]");
[a, b, c, d] = vector(4, i, random(r));
{
save("vectors/bn446.json", object([
  ["curve", "\"bn446\""], ["g1", lines(cases(1))], ["g2", lines(cases(2))], ["gt", lines(cases(3))],
  ["pairing", lines([
    equation([[a, b]], "one pair"), equation([[0, b]], "one pair, identity in G1"),
    equation([[a, b], [-a * b, 1]], "e(aP, bQ) e(-abP, Q)"), equation([[a, 1], [1, a]], "equal factors, not inverse ones"),
    equation([[a, b], [c, d], [-a * b - c * d, 1]], "three pairs"),
    equation([[a, b], [c, d], [1 - a * b - c * d, 1]], "three pairs; exponent off by one")])],
  ["cancelling", lines([cancelling(2), cancelling(3)])]]));
}
quit;
