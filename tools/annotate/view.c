// SPDX-License-Identifier: GPL-2.0
/* Samples beside the disassembly. */
#include "annotate/annotate.h"
#include "util/json.h"

#define BAR_WIDTH 5
#define SOURCE_INDENT 15

static void print_source(const struct instruction *instruction, const char *last_location)
{
	g_autofree char *place = NULL;

	if (!g_strcmp0(instruction->location, last_location))
		return;
	place = g_path_get_basename(instruction->location);
	printf("%*s%s%s%s\n", SOURCE_INDENT, "", place, instruction->source ? "  " : "",
	       instruction->source ?: "");
}

void annotation_print(const struct annotation *annotation)
{
	const struct listing *listing = annotation->listing;
	const struct instruction *instruction;
	const char *location = NULL;
	bool held_back = false;

	printf("%s in %s: %s samples of %s\n\n", annotation->symbol, annotation->path,
	       format_count(annotation->nr_samples).text, annotation->event);
	for_each_row(instruction, listing->instructions) {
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

void annotation_print_json(const struct annotation *annotation)
{
	const struct listing *listing = annotation->listing;
	const struct instruction *row;

	json_keys(KEY("symbol", annotation->symbol), KEY("binary", annotation->path),
		  KEY("event", annotation->event), KEY("samples", annotation->nr_samples),
		  KEY("weight", listing->weight));
	json_in_array("instructions")
		for_each_row(row, listing->instructions)
			json_item(NULL, KEY("offset", row->address - listing->range.address),
				  KEY("text", row->text), KEY("location", row->location),
				  KEY("source", row->source), KEY("weight", row->weight),
				  KEY("held_back_weight", row->held_back),
				  KEY("share", fraction(row->weight, listing->weight)));
}
