// SPDX-License-Identifier: GPL-2.0
/* Samples beside the disassembly. */
#include "annotate/view.h"

#include <stdio.h>

#include "util/json.h"
#include "util/units.h"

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
	struct json_object *document = json_object_new_object();
	const struct listing *listing = annotation->listing;
	const struct instruction *instruction;
	struct json_object *array;

	json_set_string(document, "symbol", annotation->symbol);
	json_set_string(document, "binary", annotation->path);
	json_set_string(document, "event", annotation->event);
	json_set_u64(document, "samples", annotation->nr_samples);
	json_set_u64(document, "weight", listing->weight);
	array = json_set_array(document, "instructions");
	for_each_row(instruction, listing->instructions) {
		struct json_object *object = json_append_object(array);

		json_set_u64(object, "offset", instruction->address - listing->range.address);
		json_set_string(object, "text", instruction->text);
		json_set_string(object, "location", instruction->location);
		json_set_string(object, "source", instruction->source);
		json_set_u64(object, "weight", instruction->weight);
		json_set_u64(object, "held_back_weight", instruction->held_back);
		json_set_double(object, "share",
				fraction((double)instruction->weight, (double)listing->weight));
	}
	json_print(document);
}
