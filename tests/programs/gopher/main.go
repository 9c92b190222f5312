// SPDX-License-Identifier: GPL-2.0

// "gopher allocate" keeps Go's runtime busy on its system stack, and "gopher sleep" sleeps in C.
package main

import "os"

var kept []byte

//go:noinline
func allocate() {
	for i := 0; i < 3000; i++ {
		kept = make([]byte, 40000)
	}
}

//go:noinline
func recurse(depth int, job func()) {
	if depth > 1 {
		recurse(depth-1, job)
	} else {
		job()
	}
}

func main() {
	jobs := map[string]func(){"allocate": allocate, "sleep": sleep}
	recurse(3, jobs[os.Args[1]])
}
