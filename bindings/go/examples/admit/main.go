// Admit recovers the senders of the raw transactions on standard input, a line of hex for each.
package main

import (
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"pointgate"
)

func main() {
	chainID := flag.Uint64("chain-id", 1, "refuse the transactions of other chains")
	block := flag.Bool("block", false, "print each admitted transaction with its public key, for followers")
	flag.Parse()
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var items []pointgate.TransactionItem
	var lines []int
	for i, line := range strings.Split(string(text), "\n") {
		raw, err := hex.DecodeString(strings.TrimPrefix(strings.TrimSpace(line), "0x"))
		if err != nil {
			fmt.Fprintf(os.Stderr, "line %d: refused: not hex\n", i+1)
		} else if len(raw) > 0 {
			items, lines = append(items, pointgate.TransactionItem{Transaction: raw}), append(lines, i+1)
		}
	}

	// Pass all that is waiting in one call. A refused transaction has a nil result, and spoils no other.
	results, err := pointgate.VerifyTransactionsResults(items, pointgate.ChainOptions{ChainID: *chainID})
	refused := new(pointgate.InvalidError)
	if err != nil && !errors.As(err, &refused) {
		log.Fatal(err) // Nothing was decided.
	}
	for i, result := range results {
		if result != nil && *block {
			fmt.Printf("%#x %#x\n", items[i].Transaction, result.PublicKey)
		} else if result != nil {
			fmt.Printf("line %d: from %#x\n", lines[i], result.Sender)
		}
	}
	for _, item := range refused.Items {
		fmt.Fprintf(os.Stderr, "line %d: refused: %s in %s. %s\n", lines[item.Index], item.Reason, item.Field, item.Hint)
	}
}
