# SPDX-License-Identifier: GPL-2.0
# why leads from a Rust program's mutex to its holder and its function, and --inline sees further.
# machine: icount
# needs: tool slow
# kernels: 6.12-amd64

. /tests/lib/user.sh

cat >rusty.rs <<'EOT'
use std::{sync::Mutex, thread, time::Duration};

static LOCK: Mutex<()> = Mutex::new(());

mod disk {
    #[inline(always)]
    pub fn flush() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

#[inline(never)]
fn enter() {
    drop(LOCK.lock());
    thread::sleep(Duration::from_micros(1));
}

fn main() {
    let held = LOCK.lock();
    let waiter = thread::Builder::new().name("waiter".into()).spawn(enter).unwrap();
    disk::flush();
    drop(held);
    waiter.join().unwrap();
}
EOT
/usr/bin/rustc -O -g -C linker=gcc rusty.rs
./rusty

kstall why -o run -- ./rusty | tee why
assert_grep '^ +100.0%  from \.\.\. > (.* > )?rusty::enter > Mutex::lock_contended > syscall$' why
assert_eq "the mutex's owner" "$(kstall report run --json |
	jq -r '.chains[] | .hops[0] | select(.comm == "waiter").culprit.comm')" rusty
fold offcpu --inline
assert_near "the sleep in the inlined function" \
	"$(folded_sum folded '^rusty;.*;rusty::main;rusty::disk::flush;.*\[sleep\]')" 50000 2
