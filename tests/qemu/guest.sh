# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Start a guest and follow its report.  A guest lives in a directory of its own:
#
#   root/     its files, from stage_root
#   console   what the kernel prints
#   report    what its plan prints, and lines "@@ WORD ..." that only init writes

# shellcheck source=tests/qemu/initramfs.sh
. "$TOP/tests/qemu/initramfs.sh"

null_disk() {
	echo "-drive driver=null-co,size=1G,latency-ns=${1}000000,read-zeroes=on,if=virtio"
}

# numa_node NUMBER CPUS
numa_node() {
	echo "-object memory-backend-ram,id=ram$1,size=1G -numa node,memdev=ram$1,cpus=$2"
}

NVME="-drive driver=null-co,size=1G,read-zeroes=on,if=none,id=nvme -device nvme,drive=nvme,serial=1"

# Guest CPUs take turns on one host thread.  With a thread each, QEMU 7.2 can run
# stale code after the kernel has patched itself, as it does to attach a probe.
SERIAL="-accel tcg,thread=single"
ICOUNT="$SERIAL -icount shift=0,sleep=off"

declare -A MACHINE_OPTIONS=(
	[icount]="$ICOUNT -m 1024 -smp 1"
	[icount2]="$ICOUNT -m 1024 -smp 2"
	[icount4]="$ICOUNT -m 2048 -smp 4"
	[bare]="$ICOUNT -m 1024 -smp 1"
	[pauth]="$ICOUNT -m 1024 -smp 1"
	[lockdown]="$ICOUNT -m 1024 -smp 1"
	[large]="$ICOUNT -m 6144 -smp 1"
	[tight]="$ICOUNT -m 192 -smp 1"
	[smp]="$SERIAL -m 1024 -smp 4 $(null_disk 20) $(null_disk 2) $NVME"
	[hypervisor]="$ICOUNT -m 1024 -smp 2 -cpu max,-la57"
	[swap]="$SERIAL -m 900 -smp 2"
	[numa]="$ICOUNT -m 2048 -smp 64 $(numa_node 0 0-31) $(numa_node 1 32-63)"
	[isolated]="$ICOUNT -m 1024 -smp 2"
	[board]="$ICOUNT -m 128 -smp 4"
	[parallel]="-accel tcg,thread=multi -m 1024 -smp 4"
)

# An x86 kernel that sees a hypervisor hides spinlock contention.
declare -A ARCH_COMMAND=(
	[amd64]="qemu-system-x86_64 -M q35 -cpu max,-hypervisor,-la57"
	[arm64]="qemu-system-aarch64 -M virt,gic-version=3 -cpu cortex-a72"
)
# Like most arm64 CPUs that are sold, this has pointer authentication and 48-bit addresses.
PAUTH_CPU=max,lpa2=off,pauth-impdef=on,sve=off
declare -A ARCH_CMDLINE=(
	[amd64]="console=ttyS0 no_timer_check tsc=reliable"
	[arm64]="console=ttyAMA0"
)

# A kernel's own arguments.  The machine "bare" has none, and BOOT_ARGUMENTS replaces them.
declare -A KERNEL_CMDLINE=([nmi-arm64]=irqchip.gicv3_pseudo_nmi=1)

# Whatever the kernel complains of ends the guest.
CMDLINE="quiet loglevel=5 panic=-1 panic_on_warn=1 oops=panic softlockup_panic=1"
CMDLINE+=" sysctl.kernel.panic_on_rcu_stall=1 mitigations=off cryptomgr.notests"

check_machine() {
	[[ -v MACHINE_OPTIONS[$1] ]] || die "no machine '$1': choose from ${!MACHINE_OPTIONS[*]}"
}

# can_boot KERNEL MACHINE: 6.1 for x86 hangs early in its boot with several CPUs under -icount.
can_boot() {
	[[ $1/$2 != 6.1-amd64/icount[24] ]]
}

# share TAG PATH [OPTION]
share() {
	QEMU+=(-virtfs "local,mount_tag=$1,path=$2,security_model=none,multidevs=remap${3:+,$3}")
}

# prepare_guest KERNEL MACHINE DIR NEEDS [OUT]: set QEMU to the command, less its console.
prepare_guest() {
	local kernel=$1 machine=$2 dir=$3 needs=$4 out=${5:-} arch programs own=''

	[[ $machine == bare ]] || own=${BOOT_ARGUMENTS-${KERNEL_CMDLINE[$kernel]:-}}
	[[ $machine != isolated ]] || own+=" nohz_full=1 isolcpus=nohz,domain,1"
	arch=$(kernel_arch "$kernel")
	echo "MACHINE=$machine" >>"$dir/root/etc/guest"
	[[ $needs != *python* ]] || echo "PYTHON_ROOT=/host$(python_root)" >>"$dir/root/etc/guest"
	pack_root "$dir/root" >"$dir/initramfs"
	rm -rf "${dir:?}/root"
	: >"$dir/report"

	read -ra QEMU <<<"${ARCH_COMMAND[$arch]} ${MACHINE_OPTIONS[$machine]}"
	[[ $arch != arm64 || ($machine != pauth && ! ${PAUTH:-}) ]] || QEMU+=(-cpu "$PAUTH_CPU")
	# The checkers take about this much more for themselves.
	[[ $kernel/$machine != debug-*/tight ]] || QEMU+=(-m 300)
	QEMU+=(
		-nodefaults -nic none -display none -no-reboot
		-kernel "$(kernel_dir "$kernel")/vmlinuz" -initrd "$dir/initramfs"
		-append "${ARCH_CMDLINE[$arch]} $CMDLINE $own"
		-device virtio-serial-pci -device "virtconsole,chardev=report"
		-chardev "file,id=report,path=$dir/report"
	)
	if [[ $needs =~ programs|tool ]]; then
		programs=$(programs_root "$arch")
		share host "$programs" readonly=on
	fi
	[[ -z $out ]] || share out "$out"
}

# set_deadline SECONDS-FROM-NOW
set_deadline() {
	DEADLINE=$((SECONDS + $1))
}

# follow_guest DIR HANDLER: run QEMU and pass each line of the report to HANDLER,
# which may move the deadline.  Fails if that passes.
follow_guest() {
	local qemu running=true part line=''

	# Should this shell be killed, the guest goes with it.
	setpriv --pdeathsig KILL "${QEMU[@]}" -serial "file:$1/console" </dev/null &
	qemu=$!
	while $running; do
		sleep 0.1
		kill -0 "$qemu" 2>/dev/null || running=false
		while IFS= read -r part; do
			"$2" "$line$part" </dev/null
			line=''
		done
		line+=$part
		if $running && ((SECONDS >= DEADLINE)); then
			kill "$qemu"
			wait "$qemu"
			return 1
		fi
	done <"$1/report"
}
