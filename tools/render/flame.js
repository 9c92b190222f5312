// SPDX-License-Identifier: GPL-2.0
// Zoom, search and the legend's switches for the SVG that flame.c writes. Names from the profile
// reach this script only as the text of elements, and leave it only as textContent.
/* exported flameGraph */
"use strict";

function flameGraph(config) {
	const svg = document.documentElement;
	const layer = document.getElementById("boxes");
	const colours = new Map();
	const hidden = new Set();
	const boxes = readBoxes();
	const root = boxes[0];
	const right = config.width - config.margin;
	const details = addText("details", config.margin, 0, "start");
	const matched = addText("matched", right, 44, "end");
	const resetButton = addButton("reset", "Reset zoom", right - 100, () => zoom(root));
	let focus = root;
	let pattern = null;
	let query = "";
	let minRows = 0;

	function readBoxes() {
		const path = [];

		return Array.from(layer.children, element => {
			const [title, rect, label] = element.children;
			const depth = Number(element.dataset.depth);
			const box = {
				element, title, rect, label, depth,
				name: title.textContent.slice(0, title.textContent.lastIndexOf(" (")),
				colour: rect.getAttribute("fill"),
				weights: element.dataset.weights.split(" ").map(pair => pair.split(":")),
				parent: path[depth - 1],
			};

			path[depth] = box;
			element.box = box;
			return box;
		});
	}

	function addText(id, x, y, anchor) {
		const text = document.createElementNS(svg.namespaceURI, "text");

		text.id = id;
		text.setAttribute("x", x);
		text.setAttribute("y", y);
		text.setAttribute("text-anchor", anchor);
		return svg.appendChild(text);
	}

	function addButton(id, label, x, action) {
		const button = addText(id, x, 24, "end");

		button.textContent = label;
		button.classList.add("button");
		button.addEventListener("click", action);
		return button;
	}

	function formatWeight(weight) {
		if (!config.isTime)
			return weight.toLocaleString("en-US");
		const [unit, size] = weight >= 999500 ? ["s", 1e6] :
			weight >= 999.5 ? ["ms", 1e3] : ["us", 1];
		const value = weight / size;

		return `${value.toFixed((value < 99.95) + (value < 9.995))} ${unit}`;
	}

	function formatShare(part, whole) {
		return `${(whole ? 100 * part / whole : 0).toFixed(2)}%`;
	}

	function describe(box) {
		const text = `${box.name} (${formatWeight(box.weight)}, ` +
			`${formatShare(box.weight, root.weight)})`;
		const reasons = box.shown.filter(([reason]) => colours.has(reason))
			.sort((a, b) => b[1] - a[1])
			.map(([reason, weight]) => `${reason} ${formatWeight(Number(weight))}`);

		return reasons.length ? `${text}: ${reasons.join(", ")}` : text;
	}

	function weigh() {
		for (const box of boxes) {
			box.shown = box.weights.filter(([reason]) => !hidden.has(reason));
			box.weight = box.shown.reduce((sum, [, weight]) => sum + Number(weight), 0);
		}
	}

	function colourOf(box) {
		const main = box.shown.find(([, weight]) => weight >= box.weight * config.dominant);

		return main ? colours.get(main[0]) || box.colour : config.mixed;
	}

	function draw(box, x, width) {
		const room = Math.floor((width - 6) / config.char);
		const letters = Array.from(box.name);

		box.rect.setAttribute("x", x);
		box.rect.setAttribute("width", width);
		box.rect.setAttribute("fill", colourOf(box));
		box.label.setAttribute("x", x + 3);
		box.label.textContent = room < 3 ? "" :
			letters.length <= room ? box.name : letters.slice(0, room - 2).join("") + "..";
	}

	// The picture grows when a zoom shows deeper stacks, and never gets lower than it started.
	function resize(rows) {
		const base = config.header + rows * config.row;
		const height = base + config.footer;
		const growth = height - svg.getAttribute("height");

		layer.setAttribute("transform", `translate(0 ${base})`);
		details.setAttribute("y", base + 18);
		svg.setAttribute("height", height);
		svg.setAttribute("viewBox", `0 0 ${config.width} ${height}`);
		window.scrollBy(0, growth);
	}

	function zoom(target) {
		const full = right - config.margin;
		const spine = new Set();
		let rows = 0;

		focus = target.weight ? target : root;
		for (let box = focus; box; box = box.parent)
			spine.add(box);

		// box.next is where the box's next child goes, or null outside the focus.
		for (const box of boxes) {
			let x = config.margin;
			let width = spine.has(box) && box.weight ? full : 0;

			box.next = box === focus ? x : null;
			if (box.parent && box.parent.next !== null) {
				width = box.weight / focus.weight * full;
				x = box.next = box.parent.next;
				box.parent.next += width;
			}
			const visible = width >= config.minBox;

			box.element.setAttribute("display", visible ? "inline" : "none");
			box.element.classList.toggle("faded", box.depth < focus.depth);
			if (visible) {
				draw(box, x, width);
				rows = Math.max(rows, box.depth + 1);
			}
		}
		minRows = minRows || rows;
		resize(Math.max(rows, minRows));
		resetButton.setAttribute("display", focus === root ? "none" : "inline");
	}

	// A match above another match adds nothing to the sum.
	function highlight() {
		let sum = 0;

		for (const box of boxes) {
			const match = Boolean(pattern && box.parent && pattern.test(box.name));
			const counted = Boolean(box.parent && box.parent.counted);

			box.element.classList.toggle("match", match);
			box.counted = match || counted;
			if (match && !counted)
				sum += box.weight;
		}
		matched.textContent = pattern ?
			`Matched: ${formatWeight(sum)}, ${formatShare(sum, root.weight)}` : "";
	}

	function search(text) {
		query = text;
		try {
			pattern = text ? new RegExp(text, "i") : null;
		} catch {
			pattern = { test: name => name.includes(text) };
		}
		highlight();
	}

	function askAndSearch() {
		const text = window.prompt("Search for a name or a regular expression:", query);

		if (text !== null)
			search(text);
	}

	function showDetails(box) {
		if (box && !config.isDiff)
			box.title.textContent = describe(box);
		details.textContent = box ? box.title.textContent :
			"Click a box to zoom" + (colours.size ? ", or a reason to hide it" : "") +
			". Ctrl-F searches, Esc resets.";
	}

	function toggleReason(entry) {
		if (!hidden.delete(entry.dataset.reason))
			hidden.add(entry.dataset.reason);
		entry.classList.toggle("faded");
		weigh();
		zoom(focus);
		highlight();
	}

	for (const entry of document.getElementById("legend").children) {
		if (!entry.dataset.reason)
			continue;
		colours.set(entry.dataset.reason, entry.firstChild.getAttribute("fill"));
		entry.addEventListener("click", () => toggleReason(entry));
	}
	addButton("search", "Search", right, askAndSearch);
	layer.addEventListener("click", event => zoom(event.target.closest("g").box));
	layer.addEventListener("mouseover", event => showDetails(event.target.closest("g").box));
	layer.addEventListener("mouseout", () => showDetails(null));
	window.addEventListener("keydown", event => {
		if (event.key === "Escape") {
			search("");
			zoom(root);
		} else if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
			event.preventDefault();
			askAndSearch();
		}
	});

	weigh();
	zoom(root);
	showDetails(null);
}
