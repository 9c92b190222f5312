// SPDX-License-Identifier: GPL-2.0
/* Samples beside the disassembly. */
#include "annotate/annotate.h"
#include "util/json.h"

#define BAR_WIDTH 5
#define SOURCE_INDENT 15

static void print_source(const struct instruction *instruction, const char *last_location)
{
	if (g_strcmp0(instruction->location, last_location))
		printf("%*s%s%s%s\n", SOURCE_INDENT, "",
		       intern_take(g_path_get_basename(instruction->location)),
		       instruction->source ? "  " : "", instruction->source ?: "");
}

void listing_print(const struct listing *listing, const char *symbol, const char *path,
		   const char *event)
{
	const char *location = NULL;
	bool held_back = false;

	printf("%s in %s: %s samples of %s\n\n", symbol, path,
	       format_count(listing->nr_samples).text, event);
	for_each_row(const struct instruction, instruction, listing->instructions) {
		u64 weight = instruction->weight;

		print_source(instruction, location);
		location = instruction->location;
		held_back |= instruction->held_back > 0;
		printf("%6s %-*s  %8llx:  %s%s\n",
		       weight ? format_share(weight, listing->weight).text : "", BAR_WIDTH,
		       format_bar(weight, listing->weight, BAR_WIDTH).text, instruction->address,
		       instruction->text, instruction->held_back ? "  [irqs-off]" : "");
	}
	if (held_back)
		puts("\n[irqs-off]: interrupts reopened here; the time went on the masked code before.");
}

void listing_print_json(const struct listing *listing, const char *symbol, const char *path,
			const char *event)
{
	json_keys(KEY("symbol", symbol), KEY("binary", path), KEY("event", event),
		  KEY("samples", listing->nr_samples), KEY("weight", listing->weight));
	json_each_row("instructions", const struct instruction, row, listing->instructions)
		json_keys(KEY("offset", row->address - listing->range.address),
			  KEY("text", row->text), KEY("location", row->location),
			  KEY("source", row->source), KEY("weight", row->weight),
			  KEY("held_back_weight", row->held_back),
			  KEY("share", fraction(row->weight, listing->weight)));
}
