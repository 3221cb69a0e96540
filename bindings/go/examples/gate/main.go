// Gate admits or refuses the blob transaction on standard input. It exits 0 (admitted), 1 (refused) or 2 (no verdict).
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"pointgate"
)

func main() {
	transaction, err := io.ReadAll(os.Stdin)
	if err == nil {
		rules := pointgate.TransactionOptions{MaxBlobs: 6, Wrapper: pointgate.CellProofs}
		err = pointgate.VerifyBlobTransactions([][]byte{transaction}, rules)
	}
	var invalid *pointgate.InvalidError
	switch {
	case err == nil:
		fmt.Println("admitted")
	case errors.As(err, &invalid):
		fmt.Println("refused:", invalid.Items[0].Reason)
		os.Exit(1)
	default:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
