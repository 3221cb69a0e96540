// Timing is the Go side of bindings/benchmark.py: it prints the least seconds that verifying a transaction took.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"time"

	"pointgate"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: timing FILE THREADS CALLS")
	}
	transactions := [][]byte{must(os.ReadFile(os.Args[1]))}
	if err := pointgate.SetThreads(must(strconv.Atoi(os.Args[2]))); err != nil {
		log.Fatal(err)
	}
	best := math.Inf(1)
	for calls := must(strconv.Atoi(os.Args[3])); calls > 0; calls-- {
		start := time.Now()
		if err := pointgate.VerifyBlobTransactions(transactions, pointgate.TransactionOptions{}); err != nil {
			log.Fatal(err)
		}
		best = math.Min(best, time.Since(start).Seconds())
	}
	fmt.Println(best)
}
