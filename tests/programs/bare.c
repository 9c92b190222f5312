// SPDX-License-Identifier: GPL-2.0
/*
 * Sleeps twice without a C library: in a whole chain of frame records, and then in a function that
 * follows the entry closely and has neither a record nor an unwind table.
 */
#ifdef __aarch64__
__asm__(".text; .globl start; start: bl whole; sub sp, sp, 256; b beside; .size start, . - start;"
	"beside: mov x30, 0; adr x0, shorter; mov x1, 0; mov x8, 101; svc 0;"
	"mov x0, 0; mov x8, 93; svc 0; .size beside, . - beside;"
	"whole: stp x29, x30, [sp, -16]!; mov x29, sp; adr x0, longer; mov x1, 0; mov x8, 101; svc 0;"
	"ldp x29, x30, [sp], 16; ret; .size whole, . - whole;"
	".balign 8; longer: .quad 0, 50000000; shorter: .quad 0, 20000000");
#else
__asm__(".text; .globl start; start: call whole; sub $256, %rsp; call beside; .size start, . - start;"
	"beside: lea shorter(%rip), %rdi; xor %esi, %esi; mov $35, %eax; syscall;"
	"xor %edi, %edi; mov $60, %eax; syscall; .size beside, . - beside;"
	"whole: push %rbp; mov %rsp, %rbp; lea longer(%rip), %rdi; xor %esi, %esi; mov $35, %eax;"
	"syscall; pop %rbp; ret; .size whole, . - whole;"
	".balign 8; longer: .quad 0, 50000000; shorter: .quad 0, 20000000");
#endif
