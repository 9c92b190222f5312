#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Names from a crafted file stay text in the terminal, JSON and SVG.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

name=$'<b>\\&"]]>\033[2J\xc2\x9b\xe2\x80\xae\xef\xbf\xbf%s\xc3\xa9\xe2\x82'
clean='<b>&"]]>_[2J___%sé__'
edited "s| db\$| $name|; s|vfs_read|$name|; s|^kernel: .*|kernel: $name\\nmissing_$name: $name|" >odd

for view in why threads; do
	kstall report odd --view $view >text
	grep -qF "$clean" text || fail "the $view view lacks the name"
	assert_eq "unprintable bytes in $view" "$(sed 's/é//g' text | LC_ALL=C tr -d ' -~\n')" ""
done
assert_eq "the name in JSON" \
	"$(kstall report odd --view threads --json | jq -r '.threads[0].comm')" "$clean"
assert_eq "the kernel in JSON" "$(kstall report odd --json | jq -r .kernel)" "$clean"

printf '%s;<script>alert(1)</script> 1\n' "${name/\\/}" >"$name"
for file in odd "$name"; do
	kstall flame "$file" --title "${name/\\/}" -o odd.svg
	assert_eq title "$(xmllint --xpath 'string(//*[@id="title"])' odd.svg)" "$clean"
	assert_eq "scripts and markup" \
		"$(xmllint --xpath 'count(//*[name()="script" or name()="b"])' odd.svg)" 1
	assert_eq "boxes of that name" \
		"$(xmllint --xpath "count(//*[@data-depth=1]/*[1][starts-with(., '$clean (')])" odd.svg)" 1
done

assert_refused 1 'cannot open a_\[2J_b' kstall report $'a\033[2J\nb'

# abridged NAME SHORT: as the hottest function, on the screen of why.
abridged() {
	edited "s|memcpy|$1|" "$SAMPLED" >long
	kstall report long >text
	grep -qF "%  $2  " text || fail "no '$2' in: $(cat text)"
	assert_le "the widest line" "$(wc -L <text)" 100
}

abridged 'v8::internal::Reader<v8::Isolate,std::pair<int,int>>::Read<v8::internal::Slot>' Reader::Read
abridged '<std::sys::sync::mutex::futex::Mutex>::lock_contended' Mutex::lock_contended
abridged 'std::panicking::catch_unwind::<isize,core::Fn<()>>' panicking::catch_unwind
abridged 'boost::multiprecision::number::operator<=>' 'number::operator<=>'
abridged 'std::vector<int>::at' 'std::vector<int>::at'
abridged "$(printf 'a<%.0s' {1..500})" "$(printf 'a<%.0s' {1..24}).."
