# SPDX-License-Identifier: GPL-2.0
# The steps that kstall names for Java put a program's methods in its stacks.
# machine: icount
# needs: tool slow
# kernels: 6.12-amd64

. /tests/lib/user.sh

cat >Nap.java <<'EOT'
public class Nap {
	static void inner(int ms) throws Exception { Thread.sleep(ms); }

	public static void main(String[] args) throws Exception {
		for (int i = 0; i < 1000; i++)
			inner(0);
		inner(500);
		new ProcessBuilder("jcmd", "" + ProcessHandle.current().pid(), "Compiler.perfmap")
			.inheritIO().start().waitFor();
	}
}
EOT
ln -sf /host/etc/java-* /etc
javac Nap.java

kstall record -o run --collect offcpu,user -- java -XX:+PreserveFramePointer -Xbatch Nap
fold offcpu
assert_near "the sleep in inner" \
	"$(folded_sum folded '^java;[^[].*;JavaMain;.*;void Nap.inner\(int\);.*\[futex\]')" 500000 2
