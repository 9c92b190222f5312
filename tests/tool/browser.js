// SPDX-License-Identifier: GPL-2.0
// Uses the flame graph of planted.kstall as a reader would, and leaves what it saw in the page.
"use strict";

const seen = [];
const byId = id => document.getElementById(id);
const allBoxes = Array.from(byId("boxes").children);
const box = name => allBoxes.find(g => g.firstChild.textContent.startsWith(`${name} (`));
const rect = name => box(name).children[1];
const width = name => Math.round(rect(name).getBoundingClientRect().width);
const report = (key, value) => seen.push(`${key}: ${value}`);
const press = (key, ctrlKey) =>
	window.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey }));

// Through the element that is really under the pointer.
function mouse(type, element) {
	const { x, y, width, height } = element.getBoundingClientRect();

	document.elementFromPoint(x + width / 2, y + height / 2)
		.dispatchEvent(new MouseEvent(type, { bubbles: true }));
}

function search(text, start) {
	window.prompt = () => text;
	start();
	return `${document.querySelectorAll(".match").length} ${byId("matched").textContent}`;
}

// The script has laid the boxes out again; browser.sh keeps the static layout beside it.
report("moved", allBoxes.filter(g => {
	const { x, width, dataset } = g.children[1];

	return Math.abs(x.baseVal.value - dataset.x) + Math.abs(width.baseVal.value - dataset.width) > 0.1;
}).length);

report("start", `${width("db")} ${width("cron")}`);
mouse("mouseover", rect("db"));
report("details", byId("details").textContent);
report("tooltip", box("db").firstChild.textContent);

mouse("click", rect("db"));
report("zoomed", `${width("db")} ${width("cron")} ${width("__x64_sys_fsync")}`);
mouse("click", rect("__x64_sys_fsync"));
report("label", box("ext4_sync_file").lastElementChild.textContent);
mouse("click", byId("reset"));
report("reset", `${width("db")} ${width("cron")}`);

report("search", search("^(vfs|blkdev)_read", () => mouse("click", byId("search"))));
report("highlight", getComputedStyle(rect("vfs_read")).fill);
report("literal", search("[io", () => press("f", true)));
press("Escape");
report("cleared", document.querySelectorAll(".match").length);

mouse("click", document.querySelector("[data-reason=sleep] rect"));
report("hidden", `${width("db")} ${width("cron")}`);

document.documentElement.textContent = `\n${seen.join("\n")}\n`;
