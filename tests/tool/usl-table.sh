#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scale --from reads a table however it was saved, or names the line that it can't.

# shellcheck source=tests/tool/lib.sh
. "$(dirname "$0")/lib.sh"

# from TEXT: with backslash escapes.
from() {
	printf '%b' "$1" | kstall scale --from - --json
}

same() {
	from "$2" >fit
	assert_same "$1" fit expected
}

from '1,950\n2,1800.5\n4,3100\n8,4400\n' >expected
assert_eq "the second row" "$(jq -c '.sizes[1] | [.n, .throughput]' expected)" "[2,1800.5]"

same "semicolons and decimal commas" 'n;X\n1;950\n2;1800,5\n4;3100\n8;4400'
same "tabs and CRLF" 'threads\tops/s\r\n1\t950\r\n2\t1800.5\r\n\r\n4\t3100\r\n8\t4400\r\n'
same "spaces" 'Run 3 of 5\nWorker threads  Requests per second\n 1  950\n 2 1800,5\n 4 3100\n 8 4400\n'
same "a title and empty rows" '\xef\xbb\xbf2024,,\n,,\nload,rate,\n1,950,\n,,\n2,1800.5,\n4,3100,\n8,4400,\n'
same "quotes and thousands" '"1","950"\n"2","1,800.5"\n"4","3,100"\n"8","4,400"\n'
same "points for thousands" '1;950\n2;1.800,5\n4;3.100\n8;4.400\n'
same "spaces for thousands" '1;950\n2;1 800,5\n4;3\xc2\xa0100\n8;4 400\n'
same "comments and disorder" '# 2 sockets\n8, 4.4e3\n# 3, 1\n1, 950\n4, 3100\n2, 1800.5\n'
# shellcheck disable=SC2016 # backticks as text
same "a Markdown fence" '```csv\n1,950\n2,1800.5\n4,3100\n8,4400\n```\n'
same "named columns" 'Host,Throughput,p99,Users\na,950,1,1\nb,1800.5,2,2\nc,3100,,4\nd,4400,9,8\n'
same "a space after each comma" 'threads, ops/s\n1, 950\n2, 1800.5\n4, 3100\n8, 4400\n'
same "a Markdown table" '| threads | ops/s |\n|:--|--:|\n| 1 | 950 |\n| 2 | 1800.5 |\n| 4 | 3100 |\n| 8 | 4400 |\n'
same "an error rate beside it" 'users,error rate,Requests per second\n1,1,950\n2,1,1800.5\n4,2,3100\n8,3,4400\n' 2>notes
assert_grep "the load is 'users', and the throughput 'Requests per second'" notes

for time in ns/op p99_ms lat_us 'wall (s)' ms/step 's per op'; do
	assert_refused 1 "is a time" from "threads,$time\n1,100\n2,170\n"
done
assert_refused 1 "'error rate' is no throughput" from 'users,error rate\n1,0.1\n'
assert_refused 1 "line 2 has 3 numbers" from 'users,error rate,requests\n1,0.1,950\n'
assert_refused 1 "line 2: 'n/a' is no load" from 'Host;Users;ops/s\na;n/a;950\nb;2;1800\n'
assert_refused 1 "line 2: 'about 1' is no load" from 'n,x\nabout 1,950\n2,1800\n'
assert_refused 1 "line 2: '#DIV/0!' is no load" from '1,950\n#DIV/0!,1800\n'
assert_refused 1 "no line has a load" from ''
assert_refused 1 "line 2: '1,800' can have decimals or thousands" from '1;950\n2;1,800\n'
assert_refused 1 "line 2: '1.800' can have decimals or thousands" from '1;950\n2;1.800\n'
assert_refused 1 "line 2, '2,1,800', has more cells" from '1,950\n2,1,800\n'
assert_refused 1 "line 1 has 3 numbers" from '1,2,950\n'
assert_refused 1 "line 1, '1,n/a', is neither" from '1,n/a\n2,1800\n'
assert_refused 1 "line 2: '1x' is no load" from 'n,x\n1x,950\n2,1800\n'
assert_refused 1 "line 2: 'nan' is no throughput" from '1,950\n2,nan\n'
assert_refused 1 "line 2: '-5' is no throughput" from '1,950\n2,-5\n'
assert_refused 1 "line 2: 'Total' is no load" from '1,950\nTotal,950\n'
assert_refused 1 "line 1: '0' is no load" from '0,950\n'
assert_refused 1 "'seconds' is a time" from 'n,seconds\n1,9.5\n'
seq 20001 >long
assert_refused 1 "limit of 20000 lines" kstall scale --from long
