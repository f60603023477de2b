// SPDX-License-Identifier: GPL-2.0-only
/* Layouts by GUID: the built-in ones, and files from the firmware path. */
#include <linux/firmware.h>
#include <linux/slab.h>

#include "events/catalog.h"

#define LAYOUT_FILE "intel/aet/0x%08x.layout"

struct entry {
	struct list_head node;
	bool is_file, in_use;
	struct aet_layout layout;
};

static struct entry *entry_of(const struct aet_layout *layout)
{
	return container_of(layout, struct entry, layout);
}

bool aet_catalog_is_file(const struct aet_layout *layout)
{
	return entry_of(layout)->is_file;
}

/* From now on @layout lasts as long as its catalog. */
void aet_catalog_keep(const struct aet_layout *layout)
{
	entry_of(layout)->in_use = true;
}

/* Drop the files that were never kept, so that they can be corrected. */
void aet_catalog_forget_unused(struct aet_catalog *catalog)
{
	struct entry *entry, *next;

	list_for_each_entry_safe(entry, next, &catalog->entries, node) {
		if (entry->is_file && !entry->in_use) {
			list_del(&entry->node);
			kvfree(entry);
		}
	}
}

const struct aet_layout *aet_catalog_find(const struct aet_catalog *catalog, u32 guid)
{
	const struct entry *entry;

	list_for_each_entry(entry, &catalog->entries, node) {
		if (entry->layout.guid == guid)
			return &entry->layout;
	}
	return NULL;
}

/* Add @text: the file for *@guid, or else a built-in layout. -EINVAL comes with a @reason. */
int aet_catalog_add(struct aet_catalog *catalog, const u32 *guid, const char *text, size_t size,
		    char *reason)
{
	struct entry *entry = kvmalloc(sizeof(*entry), GFP_KERNEL);
	int err;

	if (!entry)
		return -ENOMEM;
	entry->is_file = guid;
	entry->in_use = false;
	err = aet_layout_parse(&entry->layout, text, size, reason);
	if (!err && guid && entry->layout.guid != *guid) {
		scnprintf(reason, AET_REASON_SIZE, "guid is 0x%08x, expected 0x%08x",
			  entry->layout.guid, *guid);
		err = -EINVAL;
	}
	if (err)
		kvfree(entry);
	else
		list_add_tail(&entry->node, &catalog->entries);
	return err;
}

/* Add @guid's file from the firmware path. Any error but -ENOMEM comes with a @reason. */
int aet_catalog_load(struct aet_catalog *catalog, u32 guid, struct device *dev, char *reason)
{
	/* With a buffer of ours, the loader refuses a large file before reading it. */
	char *text = kvmalloc(AET_MAX_LAYOUT_BYTES, GFP_KERNEL);
	char name[sizeof(LAYOUT_FILE) + 8], why[AET_REASON_SIZE] = "";
	const struct firmware *file;
	int err;

	if (!text)
		return -ENOMEM;
	scnprintf(name, sizeof(name), LAYOUT_FILE, guid);
	err = request_firmware_into_buf(&file, name, dev, text, AET_MAX_LAYOUT_BYTES);
	if (!err) {
		err = aet_catalog_add(catalog, &guid, text, file->size, why);
		release_firmware(file);
	} else if (err == -ENOENT) {
		strscpy(why, "not in the firmware path", sizeof(why));
	} else if (err == -EFBIG) {
		scnprintf(why, sizeof(why), "larger than %d bytes", AET_MAX_LAYOUT_BYTES);
	} else {
		scnprintf(why, sizeof(why), "empty or unreadable (error %d)", err);
	}
	kvfree(text);
	scnprintf(reason, AET_REASON_SIZE, "%s: %s", name, why);
	return err;
}

int aet_catalog_init(struct aet_catalog *catalog)
{
	char reason[AET_REASON_SIZE];
	int err = 0;

	INIT_LIST_HEAD(&catalog->entries);
	for (const char *text = aet_builtin_layouts; *text && !err; text += strlen(text) + 1)
		err = aet_catalog_add(catalog, NULL, text, strlen(text), reason);
	if (err == -EINVAL)
		pr_err("a built-in layout is wrong: %s\n", reason);
	if (err)
		aet_catalog_destroy(catalog);
	return err;
}

void aet_catalog_destroy(struct aet_catalog *catalog)
{
	struct entry *entry, *next;

	list_for_each_entry_safe(entry, next, &catalog->entries, node)
		kvfree(entry);
}
