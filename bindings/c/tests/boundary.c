// Tests the C interface at its edges: short buffers, null pointers, small stacks and many threads.
// Every buffer is a heap block of its exact length, so that valgrind sees a read past its end.
//
// Usage: boundary SAMPLES THREADS
#include <pointgate.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CHECK(subject, condition)                                                \
    do {                                                                         \
        if (!(condition)) {                                                      \
            fprintf(stderr, "line %d, %s: %s\n", __LINE__, subject, #condition); \
            exit(1);                                                             \
        }                                                                        \
    } while (0)

static const char *samples;
static pointgate_key *groth16_key, *plonk_key, *zkvm_key;
static const pointgate_point_options g1 = {.curve = "bls12-381", .group = "g1"};
static const pointgate_equation_options bls12_381 = {.curve = "bls12-381"};

// The sample, less its last `cut` bytes.
static pointgate_bytes load(const char *name, size_t cut) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", samples, name);
    FILE *file = fopen(path, "rb");
    CHECK(path, file && fseek(file, 0, SEEK_END) == 0);
    size_t length = (size_t)ftell(file) - cut;
    uint8_t *data = malloc(length);
    rewind(file);
    CHECK(path, fread(data, 1, length, file) == length);
    fclose(file);
    return (pointgate_bytes){data, length};
}

static void unload(pointgate_bytes bytes) { free((void *)bytes.data); }

static pointgate_key *load_key(const char *name) {
    pointgate_bytes file = load(name, 0);
    pointgate_key *key = pointgate_key_read(file, NULL, NULL);
    unload(file);
    CHECK(name, key);
    return key;
}

// Each of these makes one item of its fields `f`, and verifies it.

static pointgate_status point(const pointgate_bytes *f, pointgate_report **report) {
    return pointgate_validate(f, 1, &g1, NULL, report);
}

static pointgate_status equation(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_pair pairs[] = {{f[0], f[2]}, {f[1], f[2]}};
    return pointgate_pairing_check(&(pointgate_equation){.pairs = pairs, .pair_count = 2}, 1, &bls12_381, NULL, report);
}

static pointgate_status blob(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_blob item = {.blob = f[0], .commitment = f[1], .proofs = {&f[2], 1}};
    return pointgate_verify_blobs(&item, 1, NULL, report);
}

static pointgate_status transaction(const pointgate_bytes *f, pointgate_report **report) {
    return pointgate_verify_blob_transactions(f, 1, NULL, NULL, report);
}

static pointgate_status cell(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_cell item = {.commitment = f[0], .index = 3, .cell = f[1], .proof = f[2]};
    return pointgate_verify_cells(&item, 1, NULL, report);
}

static pointgate_status opening(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_opening item = {.commitment = f[0], .z = f[1], .y = f[2], .proof = f[3]};
    return pointgate_verify_openings(&item, 1, NULL, report);
}

static pointgate_status point_evaluation(const pointgate_bytes *f, pointgate_report **report) {
    return pointgate_verify_openings(&(pointgate_opening){.input = f[0]}, 1, NULL, report);
}

static pointgate_status signature(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_signed item = {.signature = f[0], .public_key = f[1], .message = f[2]};
    return pointgate_verify_signatures(&item, 1, NULL, NULL, report);
}

static pointgate_status aggregate(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_signed item = {.signature = f[0], .public_keys = {&f[1], 1}, .messages = {&f[2], 1}};
    return pointgate_verify_signatures(&item, 1, NULL, NULL, report);
}

static pointgate_status groth16(const pointgate_bytes *f, pointgate_report **report) {
    return pointgate_verify_groth16(&(pointgate_proof){.proof = f[0], .inputs = {&f[1], 1}}, 1, groth16_key, NULL, NULL, report);
}

static pointgate_status plonk(const pointgate_bytes *f, pointgate_report **report) {
    return pointgate_verify_plonk(&(pointgate_proof){.proof = f[0], .inputs = {&f[1], 1}}, 1, plonk_key, NULL, NULL, report);
}

static pointgate_sp1_options sp1_release;
static pointgate_risc0_options risc0_release;

static pointgate_status sp1(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_sp1_proof item = {.proof = f[0], .program_key = f[1], .public_values = f[2]};
    return pointgate_verify_sp1(&item, 1, zkvm_key, &sp1_release, NULL, report);
}

static pointgate_status risc0(const pointgate_bytes *f, pointgate_report **report) {
    pointgate_risc0_receipt item = {.seal = f[0], .image_id = f[1], .journal = f[2]};
    return pointgate_verify_risc0(&item, 1, zkvm_key, &risc0_release, NULL, report);
}

enum { MAX_FIELDS = 4 };

static const struct check {
    pointgate_status (*verify)(const pointgate_bytes *, pointgate_report **);
    const char *fields[MAX_FIELDS];
} checks[] = {
    {point, {"g1"}},
    {equation, {"g1", "minus_g1", "g2"}},
    {blob, {"blob", "commitment", "blob_proof"}},
    {transaction, {"small_transaction"}},
    {cell, {"cell_commitment", "cell_3", "cell_3_proof"}},
    {opening, {"g1", "z", "y", "identity"}},
    {point_evaluation, {"point_evaluation"}},
    {signature, {"signature", "public_key", "message"}},
    {aggregate, {"signature", "public_key", "message"}},
    {groth16, {"groth16_evm", "input"}},
    {plonk, {"plonk_json", "input"}},
    {sp1, {"sp1_proof", "program", "output"}},
    {risc0, {"seal", "program", "output"}},
};

// Runs a check with `replacement`, if given, in place of one field. The report must agree with the status.
static pointgate_status run(const struct check *check, size_t replaced, const pointgate_bytes *replacement) {
    pointgate_bytes loaded[MAX_FIELDS] = {0}, fields[MAX_FIELDS];
    for (size_t i = 0; i < MAX_FIELDS; i++) {
        if (check->fields[i]) loaded[i] = load(check->fields[i], 0);
        fields[i] = replacement && i == replaced ? *replacement : loaded[i];
    }
    pointgate_report *report;
    pointgate_status status = check->verify(fields, &report);
    for (size_t i = 0; i < MAX_FIELDS; i++) unload(loaded[i]);

    const char *name = check->fields[replaced];
    CHECK(name, report->status == status);
    CHECK(name, (report->error && strlen(report->error) > 0) == (status == POINTGATE_ERROR));
    CHECK(name, report->count == (status != POINTGATE_ERROR));
    CHECK(name, report->invalid_count == (status == POINTGATE_INVALID));
    CHECK(name, status != POINTGATE_INVALID || strlen(report->invalid[0].reason) > 0);
    pointgate_report_free(report);
    return status;
}

static void short_buffers_are_invalid_and_null_ones_are_errors(void) {
    for (const struct check *check = checks; check < checks + LENGTH(checks); check++) {
        CHECK(check->fields[0], run(check, 0, NULL) == POINTGATE_VALID);
        for (size_t i = 0; i < MAX_FIELDS && check->fields[i]; i++) {
            const char *name = check->fields[i];
            pointgate_bytes cut = load(name, 1);
            CHECK(name, run(check, i, &cut) == POINTGATE_INVALID);
            CHECK(name, run(check, i, &(pointgate_bytes){NULL, 0}) == POINTGATE_INVALID);
            CHECK(name, run(check, i, &(pointgate_bytes){NULL, cut.length + 1}) == POINTGATE_ERROR);
            CHECK(name, run(check, i, &(pointgate_bytes){cut.data, SIZE_MAX}) == POINTGATE_ERROR);
            unload(cut);
        }
    }
}

static void a_null_list_is_valid_only_if_it_is_empty(void) {
    for (size_t count = 0; count < 2; count++) {
        pointgate_status statuses[] = {
            pointgate_validate(NULL, count, &g1, NULL, NULL),
            pointgate_validate_packed((pointgate_bytes){NULL, 48 * count}, &g1, NULL, NULL),
            pointgate_pairing_check(NULL, count, &bls12_381, NULL, NULL),
            pointgate_verify_blobs(NULL, count, NULL, NULL),
            pointgate_verify_blob_transactions(NULL, count, NULL, NULL, NULL),
            pointgate_verify_cells(NULL, count, NULL, NULL),
            pointgate_verify_openings(NULL, count, NULL, NULL),
            pointgate_verify_signatures(NULL, count, NULL, NULL, NULL),
            pointgate_verify_groth16(NULL, count, groth16_key, NULL, NULL, NULL),
            pointgate_verify_plonk(NULL, count, plonk_key, NULL, NULL, NULL),
            pointgate_verify_sp1(NULL, count, zkvm_key, &sp1_release, NULL, NULL),
            pointgate_verify_risc0(NULL, count, zkvm_key, &risc0_release, NULL, NULL),
        };
        for (size_t i = 0; i < LENGTH(statuses); i++) {
            CHECK("a null list", statuses[i] == (count == 0 ? POINTGATE_VALID : POINTGATE_ERROR));
        }
    }
}

#define CHECK_ERROR(call, failure, cause)                                \
    do {                                                                 \
        pointgate_report *report;                                        \
        CHECK(cause, (call) == (failure) && strstr(report->error, cause)); \
        pointgate_report_free(report);                                   \
    } while (0)

static void an_error_names_its_cause(void) {
    const pointgate_status error = POINTGATE_ERROR;
    const pointgate_bytes none = {NULL, 0};
    pointgate_point_options no_group = {.curve = "bn254"}, not_text = {.curve = "\xff", .group = "g1"};
    pointgate_options too_sound = {.soundness_bits = 257}, unknown_waiver = {.allow = "known_tau, all"};
    pointgate_risc0_options no_root = {.bn254_control_id = risc0_release.bn254_control_id};
    pointgate_bytes cut_point = load("g1", 1), cut_key = load("zkvm_key", 1);
    pointgate_equation both = {.pairs = &(pointgate_pair){none, none}, .pair_count = 1, .input = cut_point};

    CHECK_ERROR(pointgate_validate(NULL, 0, NULL, NULL, &report), error, "point_options is NULL");
    CHECK_ERROR(pointgate_validate(NULL, 0, &no_group, NULL, &report), error, "group is NULL");
    CHECK_ERROR(pointgate_validate(NULL, 0, &not_text, NULL, &report), error, "curve is not UTF-8");
    CHECK_ERROR(pointgate_validate_packed(cut_point, &g1, NULL, &report), error, "47 left over");
    CHECK_ERROR(pointgate_pairing_check(NULL, 0, NULL, NULL, &report), error, "equation_options is NULL");
    CHECK_ERROR(pointgate_pairing_check(&both, 1, &bls12_381, NULL, &report), error, "both pairs and input");
    CHECK_ERROR(pointgate_verify_cells(NULL, 0, &too_sound, &report), error, "soundness_bits");
    CHECK_ERROR(pointgate_verify_blobs(&(pointgate_blob){.proofs = {NULL, 1}}, 1, NULL, &report), error, "proofs is");
    CHECK_ERROR(pointgate_verify_groth16(NULL, 0, NULL, NULL, NULL, &report), error, "give `key`");
    CHECK_ERROR(pointgate_verify_plonk(NULL, 0, groth16_key, NULL, NULL, &report), error, "the key is for groth16");
    CHECK_ERROR(pointgate_verify_sp1(NULL, 0, zkvm_key, NULL, NULL, &report), error, "needs vk_root");
    CHECK_ERROR(pointgate_verify_risc0(NULL, 0, zkvm_key, &no_root, NULL, &report), error, "control_root");
    CHECK_ERROR(pointgate_verify_cells(NULL, 0, &unknown_waiver, &report), error, "\"all\"");
    CHECK_ERROR(pointgate_kzg_setup_read(cut_key, &report), NULL, "KZG setup");
    CHECK_ERROR(pointgate_key_read(cut_key, NULL, &report), NULL, "key");
    CHECK_ERROR(pointgate_key_read((pointgate_bytes){NULL, 1}, NULL, &report), NULL, "file is NULL");
    CHECK("threads", !pointgate_set_threads(SIZE_MAX));
    pointgate_report_free(NULL);
    pointgate_key_free(NULL);
    unload(cut_point);
    unload(cut_key);
}

static void a_report_outlives_the_input(void) {
    pointgate_bytes points[] = {load("order_three", 0), load("identity", 0)};
    pointgate_point_options to_raw = {.curve = "bls12-381", .group = "g1", .output_encoding = "raw", .method = "order"};
    pointgate_report *report;
    pointgate_status status = pointgate_validate(points, 2, &to_raw, &(pointgate_options){.soundness_bits = 80}, &report);
    unload(points[0]);
    unload(points[1]);
    CHECK("status", status == POINTGATE_INVALID && report->count == 2 && report->identity_count == 1);
    CHECK("options", report->soundness_bits == 80 && strcmp(report->method, "order") == 0);
    CHECK("invalid", report->invalid[0].index == 0 && strcmp(report->invalid[0].reason, "not_in_subgroup") == 0);
    CHECK("points", report->points[0].data == NULL && report->points[1].length == 96);
    CHECK("points", memcmp(report->points[1].data, (uint8_t[96]){0}, 96) == 0);
    pointgate_report_free(report);
}

static void a_result_is_there_for_each_valid_item(void) {
    pointgate_transaction_item items[] = {{.transaction = load("signed", 1)}, {.transaction = load("signed", 0)}};
    pointgate_report *report;
    pointgate_status status = pointgate_verify_transactions(items, 2, &(pointgate_transactions_options){.chain_id = 1}, NULL, &report);
    unload(items[0].transaction);
    unload(items[1].transaction);
    pointgate_transactions_result result;
    CHECK("invalid", status == POINTGATE_INVALID && !pointgate_transactions_result_at(report, 0, &result));
    CHECK("beyond", !pointgate_transactions_result_at(report, 2, &result));
    CHECK("valid", pointgate_transactions_result_at(report, 1, &result));
    pointgate_bytes sender = load("sender", 0);
    CHECK("sender", result.sender.length == sender.length && memcmp(result.sender.data, sender.data, sender.length) == 0);
    unload(sender);
    pointgate_report_free(report);
}

static void a_fault_of_a_key_is_an_error_unless_it_is_waived(void) {
    pointgate_key *key = load_key("weak_key");
    CHECK_ERROR(pointgate_verify_groth16(NULL, 0, key, NULL, NULL, &report), POINTGATE_ERROR, "gamma_equals_delta");
    pointgate_report *report;
    pointgate_options waived = {.allow = "gamma_equals_delta"};
    CHECK("waived", pointgate_verify_groth16(NULL, 0, key, NULL, &waived, &report) == POINTGATE_VALID);
    CHECK("listed", report->warning_count == 1 && strcmp(report->warnings[0].code, "gamma_equals_delta") == 0);
    pointgate_report_free(report);
    pointgate_key_free(key);
}

static void *take_a_turn(void *argument) {
    size_t number = (size_t)argument;
    const struct check *check = &checks[number % LENGTH(checks)];
    if (number % 16 == 15) CHECK("threads", pointgate_set_threads(1 + number / 16 % 3));
    CHECK(check->fields[0], run(check, 0, NULL) == POINTGATE_VALID);
    CHECK(check->fields[0], run(check, 0, &(pointgate_bytes){NULL, 0}) == POINTGATE_INVALID);
    return NULL;
}

static void threads_with_small_stacks_share_keys_while_the_pool_changes(size_t count) {
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    CHECK("stack", pthread_attr_setstacksize(&small_stack, 128 << 10) == 0);
    pthread_t *threads = malloc(count * sizeof *threads);
    for (size_t i = 0; i < count; i++) CHECK("start", !pthread_create(&threads[i], &small_stack, take_a_turn, (void *)i));
    for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
    free(threads);
}

int main(int argc, char **argv) {
    CHECK("usage", argc == 3);
    samples = argv[1];
    groth16_key = load_key("groth16_key");
    plonk_key = load_key("plonk_key");
    zkvm_key = load_key("zkvm_key");
    sp1_release.vk_root = risc0_release.control_root = load("root", 0);
    risc0_release.bn254_control_id = load("control_id", 0);

    // First, so that the threads also race to make the library's tables.
    threads_with_small_stacks_share_keys_while_the_pool_changes(strtoul(argv[2], NULL, 10));
    short_buffers_are_invalid_and_null_ones_are_errors();
    a_null_list_is_valid_only_if_it_is_empty();
    an_error_names_its_cause();
    a_report_outlives_the_input();
    a_result_is_there_for_each_valid_item();
    a_fault_of_a_key_is_an_error_unless_it_is_waived();

    pointgate_key_free(groth16_key);
    pointgate_key_free(plonk_key);
    pointgate_key_free(zkvm_key);
    unload(risc0_release.control_root);
    unload(risc0_release.bn254_control_id);
    printf("ok: the C interface of pointgate %s\n", pointgate_version());
}
