// SPDX-License-Identifier: GPL-2.0
// node perfetto.js DIRECTORY TRACE QUERY...: asks Perfetto's trace processor, which is in DIRECTORY as
// WebAssembly.  Each query is to give one text, which is printed on a line.
/* eslint-env node, es2020 */
"use strict";
const fs = require("fs");
const vm = require("vm");

const [directory, trace, ...queries] = process.argv.slice(2);

const APPEND = 1, FINALIZE = 2, QUERY = 3;

function varint(number) {
	return number < 128 ? [number] : [number % 128 + 128, ...varint(Math.floor(number / 128))];
}

function numberField(field, number) {
	return Buffer.from([...varint(field * 8), ...varint(number)]);
}

function bytesField(field, ...parts) {
	const body = Buffer.concat(parts);

	return Buffer.concat([Buffer.from([...varint(field * 8 + 2), ...varint(body.length)]), body]);
}

// The bodies at the end of a list of field numbers.
function find(message, [field, ...deeper]) {
	const found = [];
	let at = 0;
	const next = () => message[at] < 128 ? message[at++] : message[at++] - 128 + 128 * next();

	while (at < message.length) {
		const tag = next(), length = next();

		if (tag % 8 != 2)
			continue;
		if (tag >> 3 == field)
			found.push(message.subarray(at, at + length));
		at += length;
	}
	return deeper.length ? found.flatMap(body => find(body, deeper)) : found;
}

// The engine takes itself for a web worker.
const worker = {
	console: { ...console, log() {} }, performance, setTimeout, clearTimeout,
	TextDecoder, TextEncoder, TypeError, RangeError, Uint8Array, WebAssembly, URL,
	crypto: require("crypto").webcrypto,
	location: { href: "file:///" },
	importScripts() {},
	XMLHttpRequest: class {
		open() {}
		send() {
			this.response = fs.readFileSync(`${directory}/trace_processor.wasm`);
		}
	},
};
worker.self = worker;
vm.runInNewContext(fs.readFileSync(`${directory}/engine_bundle.js`, "utf8"), worker);

// It is ready once nothing is left to wait for.
process.once("beforeExit", () => {
	const replies = [];
	const port = { postMessage: data => replies.push(Buffer.from(data)) };
	let sequence = 0;

	function call(method, ...fields) {
		const request = bytesField(1, numberField(1, sequence++), numberField(2, method), ...fields);

		port.onmessage({ data: new Uint8Array(request) });
		return Buffer.concat(replies.splice(0));
	}

	worker.onmessage({ data: port });
	call(APPEND, bytesField(101, fs.readFileSync(trace)));
	call(FINALIZE);
	for (const query of queries) {
		const reply = call(QUERY, bytesField(103, bytesField(1, Buffer.from(query))));
		const texts = [...find(reply, [1, 203, 2]), ...find(reply, [1, 203, 3, 5])];

		console.log(texts.join("").replace(/\0$/, "").replace(/\0/g, "\n"));
	}
});
