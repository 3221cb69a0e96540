// pointgate validates batches of elliptic-curve points, pairing equations and proofs, and names every bad one.
// Names of curves, encodings, reasons and fields are those of the REST API. cbindgen generates this file.
//
// Results. A call returns POINTGATE_VALID, POINTGATE_INVALID or POINTGATE_ERROR. Zero is not valid, and an error is not
// zero, so always compare with POINTGATE_VALID. Bad bytes in an item, of any length, make that item invalid. A bad
// option, or a NULL pointer with a length other than 0, is an error. So is a panic: none leaves the library.
//
// Ownership. A pointer that you pass is NULL, or points to as much as its type and length say. That memory must not
// change during the call, and the library keeps no pointer to it. Unless `report` is NULL, every call stores a new
// report in `*report`, whatever its result. Free each report and each key once, with its own function.
//
// Threads. Every function may be called from many threads at once. The work runs on the library's own threads, which
// start on first use and last as long as the process, so do not unload the library. A child of fork() starts its
// own, provided that no call was under way.
//
// Everything runs in variable time: pass public data only.

#ifndef POINTGATE_H
#define POINTGATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The result of a call. Accept the items only if it equals `POINTGATE_VALID`.
typedef enum {
    // There is no verdict. The report's `error` says why.
    POINTGATE_ERROR = -1,
    // At least one item is malformed or false.
    POINTGATE_INVALID = 0,
    // Every item is valid. An empty list is.
    POINTGATE_VALID = 1,
} pointgate_status;

// A verification key that is validated and prepared. Any number of threads may use it at once.
typedef struct pointgate_key pointgate_key;

// A run of bytes. `{NULL, 0}` is empty, and means "not given" where a value is optional.
typedef struct {
    const uint8_t *data;
    size_t length;
} pointgate_bytes;

// A list of runs of bytes. Where a list is optional, an empty one means "not given".
typedef struct {
    const pointgate_bytes *entries;
    size_t count;
} pointgate_list;

// A blob with its commitment and proofs.
typedef struct {
    pointgate_bytes blob;
    pointgate_bytes commitment;
    // The one blob proof of EIP-4844, or the 128 cell proofs of EIP-7594.
    pointgate_list proofs;
    // Optional: the hash that the commitment must have.
    pointgate_bytes versioned_hash;
} pointgate_blob;

// The options of every call. NULL, or all zeros, gives the defaults.
typedef struct {
    // Any one bad item is reported valid with probability at most 2^-soundness_bits. Up to 256; 0 means 128.
    uint32_t soundness_bits;
    // Whether the call may stop at the first invalid item that it finds, without naming the others.
    bool stop_early;
} pointgate_options;

// One invalid item.
typedef struct {
    // Its place in the input.
    size_t index;
    // "equation_false" if it is well formed but false. Every other reason means malformed.
    const char *reason;
    // Where in a proof's item the fault is, such as "proofs[17]", or NULL.
    const char *field;
    // For an equation with a bad point: "g1" or "g2". Otherwise NULL.
    const char *group;
    // If `group` is set: the pair that has the bad point.
    size_t pair;
} pointgate_invalid;

// A doubt about a key.
typedef struct {
    // A fixed name for programs.
    const char *code;
    // An explanation for people.
    const char *detail;
} pointgate_warning;

// A point in the output encoding.
typedef struct {
    const uint8_t *data;
    size_t length;
} pointgate_output_point;

// The outcome of a call. It is read-only, and it owns all that it points to.
typedef struct {
    // What the call returned.
    pointgate_status status;
    // With `POINTGATE_ERROR`, the cause; the fields below are then zero. Otherwise NULL.
    const char *error;
    // How many items were given.
    size_t count;
    // The invalid items, in index order. With `stop_early`: at least one, if there is any.
    const pointgate_invalid *invalid;
    size_t invalid_count;
    // Doubts about a key. They make no item invalid.
    const pointgate_warning *warnings;
    size_t warning_count;
    // For points and equations: how many points are the identity.
    size_t identity_count;
    // Any one bad item is reported valid with probability at most 2^-soundness_bits.
    uint32_t soundness_bits;
    // For points and equations: the method that ran. Otherwise NULL.
    const char *method;
    // With an `output_encoding`: `count` points, of which the invalid ones are `{NULL, 0}`. Otherwise NULL.
    const pointgate_output_point *points;
} pointgate_report;

// A network's own rules for blob transactions. NULL, or all zeros, means Ethereum's: 6 blobs, and wrapper 1.
typedef struct {
    // If not 0: the most blobs in one transaction. EIP-7594 allows 6.
    size_t max_blobs;
    // If not NULL: the one wrapper that is allowed. Version 0 has blob proofs, and version 1 has cell proofs.
    const uint8_t *wrapper_version;
} pointgate_transaction_rules;

// One cell of a blob's extension, with its proof.
typedef struct {
    pointgate_bytes commitment;
    // The cell's column, below 128.
    uint64_t index;
    pointgate_bytes cell;
    pointgate_bytes proof;
} pointgate_cell;

// The claim that a committed polynomial has the value y at the point z, with its proof.
typedef struct {
    pointgate_bytes commitment;
    // 32 big-endian bytes, as is `y`.
    pointgate_bytes z;
    pointgate_bytes y;
    pointgate_bytes proof;
    // In place of the other fields: the 192 bytes of a call to the point-evaluation precompile.
    pointgate_bytes input;
} pointgate_opening;

// Text that ends with a zero byte. NULL means "not given".
typedef const char *pointgate_text;

// What the points are. `curve` and `group` are required, and a zero in any other field gives its default.
typedef struct {
    pointgate_text curve;
    pointgate_text group;
    pointgate_text encoding;
    // If given, the report holds the valid points in this encoding.
    pointgate_text output_encoding;
    pointgate_text method;
    // Whether the identity is invalid. Set it for public keys and setups.
    bool reject_identity;
    // Whether to test only the curve equation, so that points outside the subgroup are valid.
    bool skip_subgroup;
} pointgate_point_options;

// The arguments of one pairing.
typedef struct {
    pointgate_bytes g1;
    pointgate_bytes g2;
} pointgate_pair;

// The claim that a product of pairings is 1.
typedef struct {
    const pointgate_pair *pairs;
    size_t pair_count;
    // Where `pairs` is NULL: the pairs back to back. With the encoding "evm", that is the precompile's call data.
    pointgate_bytes input;
} pointgate_equation;

// What the equations are. `curve` is required, and a zero in any other field gives its default.
typedef struct {
    pointgate_text curve;
    pointgate_text encoding;
    pointgate_text algorithm;
    // Whether an equation that has the identity among its points is invalid.
    bool reject_identity;
} pointgate_equation_options;

// A signature or an aggregate, with either `public_key` or `public_keys`, and either `message` or `messages`.
typedef struct {
    pointgate_bytes signature;
    pointgate_bytes public_key;
    pointgate_list public_keys;
    // What every key signed. The empty message needs a pointer other than NULL.
    pointgate_bytes message;
    // What each key signed.
    pointgate_list messages;
} pointgate_signed;

// A ciphersuite. NULL, or all zeros, is Ethereum's.
typedef struct {
    // "ethereum", "min-pk" or "min-sig".
    pointgate_text name;
    // The domain separation tag, which the last two need.
    pointgate_text dst;
    // Whether several keys may sign one message although the tag does not say `POP`. Set it only if you know that
    // every signer holds the secret of their key.
    bool assume_possession;
} pointgate_suite;

// How to read a key. NULL, or a zero in a field, leaves the format and curve to be told from the bytes.
typedef struct {
    // "snarkjs" for the text of `verification_key.json`, "gnark" or "arkworks".
    pointgate_text key_format;
    pointgate_text curve;
    // The hash that the prover used for gnark's commitments, if not gnark's default.
    pointgate_text commitment_hash;
} pointgate_key_options;

// A Groth16, PLONK or fflonk proof with its public inputs.
typedef struct {
    pointgate_bytes proof;
    // Each is text: decimal digits, or hex digits after "0x". Its length counts no closing zero.
    pointgate_list inputs;
} pointgate_proof;

// The arguments of `verifyProof` in SP1's contracts.
typedef struct {
    pointgate_bytes proof;
    pointgate_bytes program_key;
    pointgate_bytes public_values;
} pointgate_sp1_proof;

// A seal, with the program and the output that it is claimed for.
typedef struct {
    pointgate_bytes seal;
    pointgate_bytes image_id;
    // The output itself, not its hash.
    pointgate_bytes journal;
} pointgate_risc0_receipt;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes later calls share `threads` threads, and returns true. Above 1024 it changes nothing, and returns false.
//
// The default, 0, means one for each core. Calls that are under way finish on the threads that they have.
bool pointgate_set_threads(size_t threads);

// The library's version. The text is static.
const char *pointgate_version(void);

// Verifies blobs under Ethereum's mainnet setup, as do the three functions below.
pointgate_status pointgate_verify_blobs(const pointgate_blob *items,
                                        size_t count,
                                        const pointgate_options *options,
                                        pointgate_report **report);

// Verifies the blobs of transactions in their network form, as `eth_sendRawTransaction` takes them.
//
// A transaction's signature, chain, nonce and fees are left to the caller.
pointgate_status pointgate_verify_blob_transactions(const pointgate_bytes *items,
                                                    size_t count,
                                                    const pointgate_transaction_rules *rules,
                                                    const pointgate_options *options,
                                                    pointgate_report **report);

// Verifies cells, of any blobs and in any order.
pointgate_status pointgate_verify_cells(const pointgate_cell *items,
                                        size_t count,
                                        const pointgate_options *options,
                                        pointgate_report **report);

// Verifies openings at single points.
pointgate_status pointgate_verify_openings(const pointgate_opening *items,
                                           size_t count,
                                           const pointgate_options *options,
                                           pointgate_report **report);

// Checks that each point is canonically encoded, on its curve and in the subgroup.
pointgate_status pointgate_validate(const pointgate_bytes *points,
                                    size_t count,
                                    const pointgate_point_options *point_options,
                                    const pointgate_options *options,
                                    pointgate_report **report);

// The same for points that lie back to back. Leftover bytes are an error.
pointgate_status pointgate_validate_packed(pointgate_bytes packed,
                                           const pointgate_point_options *point_options,
                                           const pointgate_options *options,
                                           pointgate_report **report);

// Validates the points of each equation, and checks that it holds.
pointgate_status pointgate_pairing_check(const pointgate_equation *equations,
                                         size_t count,
                                         const pointgate_equation_options *equation_options,
                                         const pointgate_options *options,
                                         pointgate_report **report);

// Frees a report, and all that it points to. NULL is ignored.
void pointgate_report_free(pointgate_report *report);

// Verifies BLS signatures on BLS12-381: single ones and aggregates, in any mixture.
pointgate_status pointgate_verify_signatures(const pointgate_signed *items,
                                             size_t count,
                                             const pointgate_suite *suite,
                                             const pointgate_options *options,
                                             pointgate_report **report);

// Reads a key, for `pointgate_key_free` to free. The report holds its warnings.
//
// If the key cannot be read or has a bad point, the result is NULL, and the report's `error` says why.
pointgate_key *pointgate_key_read(pointgate_bytes file,
                                  const pointgate_key_options *key_options,
                                  pointgate_report **report);

// Frees a key that no call is using. NULL is ignored.
void pointgate_key_free(pointgate_key *key);

// Verifies Groth16 proofs under one key.
//
// `encoding` is "evm", "gnark", "arkworks", or "snarkjs" for the text of `proof.json`. NULL means the key's format,
// and "evm" for a snarkjs key.
pointgate_status pointgate_verify_groth16(const pointgate_proof *items,
                                          size_t count,
                                          const pointgate_key *key,
                                          pointgate_text encoding,
                                          const pointgate_options *options,
                                          pointgate_report **report);

// Verifies snarkjs's PLONK or fflonk proofs, whichever the key is for. Each proof is the text of `proof.json`.
pointgate_status pointgate_verify_plonk(const pointgate_proof *items,
                                        size_t count,
                                        const pointgate_key *key,
                                        const pointgate_options *options,
                                        pointgate_report **report);

// Verifies SP1's Groth16 proofs.
//
// `key` is read from the release's `groth16_vk.bin`. `vk_root` is given for releases from 6.0 on, and not for earlier
// ones. Take both from the release, and never from the prover.
pointgate_status pointgate_verify_sp1(const pointgate_sp1_proof *items,
                                      size_t count,
                                      const pointgate_key *key,
                                      pointgate_bytes vk_root,
                                      const pointgate_options *options,
                                      pointgate_report **report);

// Verifies RISC Zero's Groth16 receipts.
//
// Take `key`, `control_root` and `bn254_control_id` from the release, and never from the prover.
pointgate_status pointgate_verify_risc0(const pointgate_risc0_receipt *items,
                                        size_t count,
                                        const pointgate_key *key,
                                        pointgate_bytes control_root,
                                        pointgate_bytes bn254_control_id,
                                        const pointgate_options *options,
                                        pointgate_report **report);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* POINTGATE_H */
