// pointgate validates batches of elliptic-curve points, equations, signatures and proofs, and names every bad one.
// Names of curves, encodings, reasons and fields are those of the REST API.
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

// A key that is validated and prepared. Any number of threads may use it at once.
typedef struct pointgate_key pointgate_key;

// A KZG setup. It is never freed, so read it once and keep it.
typedef struct pointgate_kzg_setup pointgate_kzg_setup;

// Text that ends with a zero byte. NULL means "not given".
typedef const char *pointgate_text;

// A run of bytes. `{NULL, 0}` is empty, and means "not given" where a value is optional.
typedef struct {
    const uint8_t *data;
    size_t length;
} pointgate_bytes;

// A list of runs of bytes. Where a list is optional, an empty one means "not given". In a list of
// texts, such as `inputs`, no length counts a closing zero.
typedef struct {
    const pointgate_bytes *entries;
    size_t count;
} pointgate_list;

// A list of numbers. An empty one means "not given".
typedef struct {
    const uint64_t *entries;
    size_t count;
} pointgate_numbers;

// The options of every call. NULL, or all zeros, gives the defaults.
typedef struct {
    // Any one bad item is reported valid with probability at most 2^-soundness_bits. Up to 256; 0 means 128.
    uint32_t soundness_bits;
    // Whether the call may stop at the first invalid item that it finds, without naming the others.
    bool stop_early;
    // For a scheme: the codes of faults to waive, with commas between them.
    pointgate_text allow;
    // For blobs: a setup in place of Ethereum's mainnet one.
    const pointgate_kzg_setup *kzg_setup;
} pointgate_options;

// One invalid item.
typedef struct {
    // Its place in the input.
    size_t index;
    // "equation_false" if it is well formed but false. The API reference lists the other reasons.
    const char *reason;
    // Where in a proof's item the fault is, such as "proofs[17]", or NULL.
    const char *field;
    // For an equation with a bad point: "g1" or "g2". Otherwise NULL.
    const char *group;
    // If `group` is set: the pair that has the bad point.
    size_t pair;
    // A likely cause, for people, or NULL.
    const char *hint;
} pointgate_invalid;

// A fault that was waived, or a harmless remark.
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
    // The faults that `allow` waived, and harmless remarks.
    const pointgate_warning *warnings;
    size_t warning_count;
    // For points and equations: how many points are the identity.
    size_t identity_count;
    // Any one bad item is reported valid with probability at most 2^-soundness_bits.
    uint32_t soundness_bits;
    // The method that ran, or NULL.
    const char *method;
    // With an `output_encoding`: `count` points, of which the invalid ones are `{NULL, 0}`. Otherwise NULL.
    const pointgate_output_point *points;
} pointgate_report;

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

// How to read a key. NULL, or a zero in a field, leaves the format and curve to be told from the bytes.
typedef struct {
    // "snarkjs" for the text of `verification_key.json`, "gnark" or "arkworks".
    pointgate_text key_format;
    pointgate_text curve;
    // The hash that the prover used for gnark's commitments, if not gnark's default.
    pointgate_text commitment_hash;
    // NULL for a SNARK's key. The function that takes another kind names it.
    pointgate_text kind;
} pointgate_key_options;

// The rest of these types serve the inline functions at the end, which tell the library how their structs are laid
// out. A program has no need of them.

typedef enum {
    POINTGATE_SHAPE_BYTES,          // pointgate_bytes
    POINTGATE_SHAPE_TEXT,           // pointgate_text
    POINTGATE_SHAPE_FLAG,           // bool
    POINTGATE_SHAPE_NUMBER,         // uint64_t
    POINTGATE_SHAPE_NONZERO_NUMBER, // uint64_t, where 0 means "not given"
    POINTGATE_SHAPE_BYTE_POINTER,   // const uint8_t *, where NULL means "not given"
    POINTGATE_SHAPE_LIST,           // pointgate_list
    POINTGATE_SHAPE_NUMBERS,        // pointgate_numbers
    POINTGATE_SHAPE_STRUCTS,        // a pointer to structs, and their count
} pointgate_shape;

typedef struct pointgate_layout pointgate_layout;

typedef struct {
    pointgate_text name;
    uint32_t shape;
    size_t offset;
    const pointgate_layout *(*entries)(void);
} pointgate_column;

struct pointgate_layout {
    const pointgate_column *columns;
    size_t count;
    size_t size;
};

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes later calls share `threads` threads, and returns true. Above 1024 it changes nothing, and returns false.
//
// The default, 0, means one for each core. Calls that are under way finish on the threads that they have.
bool pointgate_set_threads(size_t threads);

// The library's version. The text is static.
const char *pointgate_version(void);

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

// Reads a key, for `pointgate_key_free` to free. The report's warnings are its faults, which a call must waive.
//
// If the key cannot be read or has a bad point, the result is NULL, and the report's `error` says why.
pointgate_key *pointgate_key_read(pointgate_bytes file,
                                  const pointgate_key_options *key_options,
                                  pointgate_report **report);

// Frees a key that no call is using. NULL is ignored.
void pointgate_key_free(pointgate_key *key);

// Reads a KZG setup, in any form that `pointgate check` reads. If it cannot be used, the result is NULL, and the
// report's `error` says why.
const pointgate_kzg_setup *pointgate_kzg_setup_read(pointgate_bytes file, pointgate_report **report);

// The two calls behind the inline functions below.
pointgate_status pointgate_verify(pointgate_text scheme, const void *items, size_t count,
                                  const pointgate_layout *item_layout, const pointgate_key *key,
                                  const void *scheme_options, const pointgate_layout *options_layout,
                                  const pointgate_options *options, pointgate_report **report);
bool pointgate_result_read(const pointgate_report *report, size_t item, const pointgate_layout *layout, void *result);

@SCHEMES@

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* POINTGATE_H */
