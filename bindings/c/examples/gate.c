// Admits or refuses the blob transaction on standard input. Exits 0 (admitted), 1 (refused) or 2 (no verdict).
#include <pointgate.h>
#include <stdio.h>

int main(void) {
    static uint8_t input[2 << 20]; // Six blobs take less than half of this.
    pointgate_bytes transaction = {input, fread(input, 1, sizeof input, stdin)};
    pointgate_transaction_rules rules = {.max_blobs = 6, .wrapper_version = &(uint8_t){1}};

    pointgate_report *report;
    pointgate_status status = pointgate_verify_blob_transactions(&transaction, 1, &rules, NULL, &report);
    if (status == POINTGATE_VALID) {
        puts("admitted");
    } else if (status == POINTGATE_INVALID) {
        printf("refused: %s\n", report->invalid[0].reason);
    } else {
        fprintf(stderr, "%s\n", report->error);
    }
    pointgate_report_free(report);
    return status == POINTGATE_VALID ? 0 : status == POINTGATE_INVALID ? 1 : 2;
}
