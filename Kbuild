# SPDX-License-Identifier: GPL-2.0-only

ifneq ($(KBUILD_EXTMOD),)
CONFIG_INTEL_AET := m
endif

# Not intel_aet.ko: kbuild cannot link intel_aet.o into a module of that name.
obj-$(CONFIG_INTEL_AET) += intel-aet.o

intel-aet-y := intel_aet.o compat/dirops.o
intel-aet-y += events/builtin.o events/catalog.o events/layout.o
intel-aet-y += pmt/dump.o pmt/pci.o pmt/tables.o
intel-aet-y += counters/format.o counters/machine.o counters/package.o counters/region.o
intel-aet-y += counters/attach.o counters/match.o counters/selection.o
intel-aet-y += sysfs/regions.o sysfs/rmids.o sysfs/tree.o
intel-aet-y += books/books.o books/ledger.o books/listing.o books/loans.o books/snapshot.o
intel-aet-y += books/adopt.o books/counts.o books/probe.o books/scan.o books/watch.o
intel-aet-y += aetfs/dir.o aetfs/file.o aetfs/inode.o aetfs/mount.o aetfs/namei.o aetfs/super.o
intel-aet-y += aetfs/added.o aetfs/counter.o aetfs/info.o aetfs/locks.o aetfs/xattr.o
intel-aet-y += perf/pmu.o
intel-aet-$(CONFIG_INTEL_AET_KUNIT_TEST) += kunit/fake.o kunit/books_test.o kunit/counters_test.o \
	kunit/layout_test.o kunit/region_test.o kunit/tables_test.o

# Before Linux 6.10, $(src) can be relative to the kernel's source tree.
aet-src := $(abspath $(firstword $(wildcard $(src)/events $(srctree)/$(src)/events))/..)

ccflags-y := -I$(aet-src) -I$(obj) -D'pr_fmt(fmt)="intel_aet: " fmt'

aet-layouts := $(sort $(wildcard $(aet-src)/events/*.layout))
AFLAGS_events/builtin.o := -Wa,-I$(aet-src)/events \
	-DAET_LAYOUTS=$(subst $(space),$(comma),$(notdir $(aet-layouts)))
$(obj)/events/builtin.o: $(aet-layouts)

include $(aet-src)/compat/Kbuild.probes
