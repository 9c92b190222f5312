// SPDX-License-Identifier: GPL-2.0

//go:build !cgo

package main

import "time"

//go:noinline
func sleep() {
	time.Sleep(50 * time.Millisecond)
}
