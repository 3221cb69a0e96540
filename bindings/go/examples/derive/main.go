// Derive holds a beacon node's answer, on standard input, against the versioned hashes that L1 committed to.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"pointgate"
)

func fromHex(text string) []byte {
	bytes, err := hex.DecodeString(strings.TrimPrefix(text, "0x"))
	if err != nil {
		log.Fatal(err)
	}
	return bytes
}

func main() {
	hashes := os.Args[1:]
	var answer struct{ Data []string }
	if err := json.NewDecoder(os.Stdin).Decode(&answer); err != nil {
		log.Fatal(err)
	}
	// The hashes say what must be there. An empty list of blobs would be valid.
	if len(hashes) == 0 || len(answer.Data) != len(hashes) {
		log.Fatalf("%d blobs for %d hashes", len(answer.Data), len(hashes))
	}
	blobs := make([]pointgate.CommittedBlobItem, len(hashes))
	for i, hash := range hashes {
		blobs[i] = pointgate.CommittedBlobItem{Blob: fromHex(answer.Data[i]), VersionedHash: fromHex(hash)}
	}
	if err := pointgate.VerifyBlobCommitments(blobs, pointgate.Options{}); err != nil {
		log.Fatal(err) // Ask another beacon node.
	}
	fmt.Println("blobs that match their hashes:", len(blobs))
}
