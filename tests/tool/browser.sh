#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Zoom, search, tooltips and the legend work in Chromium.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

command -v chromium >/dev/null || skip "chromium is not installed"

kstall flame "$PLANTED" -o graph.svg
xmllint --noout graph.svg
assert_no_grep '(href|src)=|url\(|@import' graph.svg

# attribute XPATH: from the picture as it is without its script.
attribute() {
	xmllint --xpath "string($1)" graph.svg
}
assert_eq "cron's width" "$(attribute '//*[*[1]="cron (10.0 s, 25.97%)"]/*[2]/@width')" 306.49
assert_eq "cron's colour" "$(attribute '//*[*[1]="cron (10.0 s, 25.97%)"]/*[2]/@fill')" \
	"$(attribute '//*[@data-reason="sleep"]/*[1]/@fill')"
assert_eq "io's legend" "$(attribute '//*[@data-reason="io"]')" "io 10.0 s"

{
	sed -E '$d; s/<rect (x="[^"]*") y="[^"]*" (width="[^"]*")/& data-\1 data-\2/' graph.svg
	echo '<script><![CDATA[' && cat "$HERE/browser.js" && echo ']]></script></svg>'
} >test.svg

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
	--disable-component-update --disable-sync --user-data-dir="$PWD/profile")
((EUID)) || flags+=(--no-sandbox)
chromium "${flags[@]}" --window-size=1300,900 --dump-dom "file://$PWD/test.svg" >seen 2>log ||
	fail "chromium failed: $(cat log)"

# Of 38.5 s in 1,180 pixels, db has 17 s and cron 10 s.  12 s are sleep, 2 s of them db's.
assert_grep '^moved: 0$' seen
assert_grep '^start: 521 306$' seen
assert_grep '^details: db \(17.0 s, 44.16%\): io 9.00 s, preempted 3.00 s, ' seen
assert_grep '^tooltip: db \(17.0 s, 44.16%\): io 9.00 s' seen
assert_grep '^zoomed: 1180 0 69$' seen
assert_grep '^label: ext4_sync_file$' seen
assert_grep '^reset: 521 306$' seen
assert_grep '^search: 4 Matched: 9.00 s, 23.38%$' seen
assert_grep '^highlight: rgb\(232, 79, 224\)$' seen
assert_grep '^literal: 3 Matched: 10.0 s' seen
assert_grep '^cleared: 0$' seen
assert_grep '^hidden: 668 0$' seen
