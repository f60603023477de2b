# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(KBUILD_EXTMOD),)
CONFIG_INTEL_AET := m
endif

# Not intel_aet.ko: kbuild cannot link intel_aet.o into a module of that name.
obj-$(CONFIG_INTEL_AET) += intel-aet.o

intel-aet-y := intel_aet.o kernel/compat/dirops.o
intel-aet-y += $(addprefix events/,builtin.o catalog.o layout.o)
intel-aet-y += $(addprefix kernel/pmt/,dump.o pci.o tables.o)
intel-aet-y += $(addprefix kernel/counters/,format.o machine.o package.o region.o attach.o \
	match.o selection.o)
intel-aet-y += $(addprefix kernel/sysfs/,regions.o rmids.o tree.o)
intel-aet-y += $(addprefix kernel/books/,books.o ledger.o listing.o loans.o snapshot.o adopt.o \
	counts.o probe.o scan.o watch.o)
intel-aet-y += $(addprefix kernel/aetfs/,dir.o file.o inode.o mount.o namei.o super.o added.o \
	counter.o info.o locks.o threads.o xattr.o)
intel-aet-y += kernel/perf/pmu.o
intel-aet-$(CONFIG_INTEL_AET_KUNIT_TEST) += kunit/fake.o kunit/books_test.o kunit/counters_test.o \
	kunit/layout_test.o kunit/region_test.o kunit/tables_test.o

# Before Linux 6.10, $(src) can be relative to the kernel's source tree.
aet-src := $(abspath $(firstword $(wildcard $(src)/events $(srctree)/$(src)/events))/..)

ccflags-y := -I$(aet-src) -I$(aet-src)/kernel -I$(obj)/kernel \
	-D'pr_fmt(fmt)="intel_aet: " fmt'

aet-layouts := $(sort $(wildcard $(aet-src)/events/*.layout))
AFLAGS_events/builtin.o := -Wa,-I$(aet-src)/events \
	-DAET_LAYOUTS=$(subst $(space),$(comma),$(notdir $(aet-layouts)))
$(obj)/events/builtin.o: $(aet-layouts)

include $(aet-src)/kernel/compat/Kbuild.probes
