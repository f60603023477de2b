// SPDX-License-Identifier: GPL-2.0-only
/*
 * A real machine's OOBMSM function, standing still. Its folder, which is made by
 * scripts/replay-report, has an image of its configuration space and one of each BAR.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "hw/pci/pci.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"

#define TYPE_OOBMSM_REPLAY "oobmsm-replay"
OBJECT_DECLARE_SIMPLE_TYPE(OobmsmReplay, OOBMSM_REPLAY)

struct OobmsmReplay {
	PCIDevice parent;
	MemoryRegion bars[PCI_ROM_SLOT];
	char *folder;
};

static void replay_realize(PCIDevice *d, Error **errp)
{
	g_autofree char *config_path = g_strdup_printf("%s/config", OOBMSM_REPLAY(d)->folder);
	g_autofree char *config = NULL;
	OobmsmReplay *s = OOBMSM_REPLAY(d);
	gsize size;

	if (!g_file_get_contents(config_path, &config, &size, NULL) ||
	    size != PCIE_CONFIG_SPACE_SIZE) {
		error_setg(errp, "%s is no configuration space", config_path);
		return;
	}
	pci_config_set_device_id(d->config, lduw_le_p(config + PCI_DEVICE_ID));
	pcie_endpoint_cap_init(d, 0x80);
	memcpy(d->config + PCI_CONFIG_SPACE_SIZE, config + PCI_CONFIG_SPACE_SIZE,
	       size - PCI_CONFIG_SPACE_SIZE);

	for (int bar = 0; bar < ARRAY_SIZE(s->bars); bar++) {
		g_autofree char *path = g_strdup_printf("%s/bar%d", s->folder, bar);
		g_autofree char *name = g_strdup_printf("replay-%d-%d", d->devfn, bar);
		g_autofree char *image = NULL;

		if (!g_file_get_contents(path, &image, &size, NULL))
			continue;
		memory_region_init_rom(&s->bars[bar], OBJECT(s), name, size, &error_fatal);
		memcpy(memory_region_get_ram_ptr(&s->bars[bar]), image, size);
		pci_register_bar(d, bar, PCI_BASE_ADDRESS_SPACE_MEMORY, &s->bars[bar]);
	}
}

static Property replay_props[] = {
	DEFINE_PROP_STRING("folder", OobmsmReplay, folder),
	DEFINE_PROP_END_OF_LIST(),
};

static void replay_class_init(ObjectClass *klass, void *data)
{
	PCIDeviceClass *k = PCI_DEVICE_CLASS(klass);

	k->realize = replay_realize;
	k->vendor_id = PCI_VENDOR_ID_INTEL;
	k->class_id = PCI_CLASS_SYSTEM_OTHER;
	device_class_set_props(DEVICE_CLASS(klass), replay_props);
}

static const TypeInfo replay_info = {
	.name = TYPE_OOBMSM_REPLAY,
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(OobmsmReplay),
	.class_init = replay_class_init,
	.interfaces = (InterfaceInfo[]) { { INTERFACE_PCIE_DEVICE }, { } },
};

static void replay_register(void)
{
	type_register_static(&replay_info);
}

type_init(replay_register)
