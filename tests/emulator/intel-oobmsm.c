// SPDX-License-Identifier: GPL-2.0-only
/*
 * A QEMU model of one Intel OOBMSM function with per-RMID aggregators.
 *
 * A core that is not halted draws 4 W, or what a test has set for it, and other
 * events count at fixed rates while it runs. These rates are made up, but
 * reference cycles keep pace with the time stamp counter. A core reports when
 * its RMID changes and on every tick. With late=on, reports reach the counters
 * only on a tick, up to 2 ms after the work. The big QEMU lock covers all state.
 *
 * With rapl=on it also has RAPL by TPMI, and its cores cause memory traffic.
 *
 * With snc=N its package has N nodes, each with its own share of the physical RMIDs.
 * At reset, a core's traffic is counted only if its RMID is in its node's share.
 * Once bit 0 of MSR_RMID_SNC_CONFIG is clear, its RMID is a place in that share.
 * Linux's resctrl assumes the second mode; the first is our reading of its comments.
 */
#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "qapi/error.h"
#include "sysemu/cpu-timers.h"
#include "qemu/seqlock.h"
#include "softmmu/timers-state.h"
#include "hw/pci/pci.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "cpu.h"
#include "oobmsm-map.h"

#define TYPE_OOBMSM "intel-oobmsm"
OBJECT_DECLARE_SIMPLE_TYPE(Oobmsm, OOBMSM)

#define MAX_AGGREGATORS	7
#define MAX_FOREIGN	32
#define MAX_SNC		6
#define TICK_NS		2000000
#define CRYSTAL_NS	40
#define PICOJOULES	1000000000000ULL
#define CORE_BITS	18
#define RAPL_BITS	14
#define TRAFFIC_UNIT	4096
#define ENTRY_BYTES	16
#define SNC_PARTITIONED	1
#define FOREIGN_GUID	0x0f0f0000

/* All made up. The platform's is what it draws beside the packages and their memory. */
#define CORE_MW		4000
#define CORE_MB_PER_S	1000
#define UNCORE_MW	10000
#define BUSY_UNCORE_MW	1000
#define DRAM_MW		2000
#define PJ_PER_BYTE	500
#define PLATFORM_MW	30000

struct Oobmsm {
	PCIDevice parent;
	MemoryRegion mmio, ram;
	uint8_t *mem;
	uint64_t *control, *occupancy, *cpu_pj;
	uint64_t snc_config;
	QEMUTimer *timer;
	int64_t reported_ns[OOBMSM_MAX_CPUS];
	int64_t reported_tsc[OOBMSM_MAX_CPUS];
	uint64_t pending_ns[MAX_AGGREGATORS][OOBMSM_MAX_RMIDS];
	uint64_t pending_tsc[MAX_AGGREGATORS][OOBMSM_MAX_RMIDS];
	uint64_t pending_pj[MAX_AGGREGATORS][OOBMSM_MAX_RMIDS];
	/* Energy under one count, so that short slices add up; see to_counts(). */
	uint64_t remainder[MAX_AGGREGATORS][OOBMSM_MAX_RMIDS];
	uint64_t traffic[OOBMSM_MAX_RMIDS];
	uint64_t rapl_pj[OOBMSM_DOMAINS], rapl_remainder[OOBMSM_DOMAINS];
	int64_t ticked_ns;

	uint32_t package, function, functions, aggregators, rows, device_id, foreign, snc;
	uint32_t guid[OOBMSM_KINDS], events[OOBMSM_KINDS], rmids[OOBMSM_KINDS];
	bool live, late, dvsec, type3, rapl;
};

static GSList *live_devices;

/* By place in the row. All differ, and in Clearwater Forest's order they suit a 3 GHz core. */
static const uint8_t counts_per_10_ns[] = { 3, 1, 30, 6, 2, 20, 70 };

static uint64_t *region(Oobmsm *s, int n)
{
	return (uint64_t *)(s->mem + OOBMSM_REGION(n));
}

static uint32_t counter_words(Oobmsm *s, int kind)
{
	return s->rows * s->events[kind];
}

static uint64_t oobmsm_read(void *opaque, hwaddr addr, unsigned int size)
{
	Oobmsm *s = opaque;

	if (addr >= OOBMSM_REGION(0)) {
		s->control[OOBMSM_READS]++;
		s->control[OOBMSM_NARROW_READS] += size < 8;
		qatomic_add(&timers_state.qemu_icount_bias, s->control[OOBMSM_READ_NS]);
		if (s->control[OOBMSM_ALL_ONES] & BIT(addr / OOBMSM_REGION_SIZE - 1))
			return ~0ULL;
	}
	return ldn_le_p(s->mem + addr, size);
}

/* Only the TPMI mailbox takes writes; it reports RAPL, if any, as enabled. */
static void oobmsm_write(void *opaque, hwaddr addr, uint64_t val, unsigned int size)
{
	const uint64_t run = 1, owned_in_band = 1 << 4, success = 0x40 << 8;
	Oobmsm *s = opaque;

	if (addr == OOBMSM_TPMI_CONTROL + 8)
		stq_le_p(s->mem + OOBMSM_TPMI_CONTROL, owned_in_band);
	else if (addr == OOBMSM_TPMI_CONTROL)
		stq_le_p(s->mem + OOBMSM_TPMI_CONTROL, val & run ? owned_in_band | success : 0);
	else
		s->control[OOBMSM_WRITES]++;
}

static const MemoryRegionOps oobmsm_ops = {
	.read = oobmsm_read,
	.write = oobmsm_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};

/* Its place in a perf row: Diamond Rapids has four events, and Clearwater Forest seven. */
static int reference_event(Oobmsm *s)
{
	return s->events[OOBMSM_PERF] == 4 ? 0 : 5;
}

static uint64_t to_counts(uint64_t picojoules, int fraction_bits, uint64_t *remainder)
{
	__uint128_t scaled = ((__uint128_t)picojoules << fraction_bits) + *remainder;

	*remainder = scaled % PICOJOULES;
	return scaled / PICOJOULES;
}

static void publish(Oobmsm *s, int aggregator, uint32_t rmid)
{
	uint64_t ns = s->pending_ns[aggregator][rmid];
	uint64_t tsc = s->pending_tsc[aggregator][rmid];
	uint64_t energy = to_counts(s->pending_pj[aggregator][rmid], CORE_BITS,
				    &s->remainder[aggregator][rmid]);

	s->pending_ns[aggregator][rmid] = 0;
	s->pending_tsc[aggregator][rmid] = 0;
	s->pending_pj[aggregator][rmid] = 0;
	for (int kind = 0; kind < OOBMSM_KINDS; kind++) {
		int n = kind * s->aggregators + aggregator;
		uint64_t *row = region(s, n) + rmid * s->events[kind];

		if (rmid >= s->rmids[kind] || s->control[OOBMSM_LOSSY] & BIT(n))
			continue;
		for (int k = 0; k < s->events[kind]; k++) {
			uint64_t add = ns * counts_per_10_ns[k % ARRAY_SIZE(counts_per_10_ns)] / 10;

			if (kind == OOBMSM_ENERGY && !k)
				add = energy;
			if (kind == OOBMSM_PERF && k == reference_event(s))
				add = tsc;
			row[k] = (row[k] & OOBMSM_VALID) | ((row[k] + add) & ~OOBMSM_VALID);
		}
	}
}

/* QEMU's index counts the absent CPUs too. */
static int linux_number(X86CPU *cpu)
{
	int number = 0;
	CPUState *cs;

	for (cs = first_cpu; cs; cs = CPU_NEXT(cs))
		number += cs->cpu_index < CPU(cpu)->cpu_index;
	return number % OOBMSM_MAX_CPUS;
}

/* Where the cache counts what @cpu does now, or -1 if nowhere. */
static int physical_rmid(Oobmsm *s, X86CPU *cpu)
{
	uint32_t rmid = cpu->env.msr_pqr_assoc % OOBMSM_MAX_RMIDS;
	uint32_t share = cpu->rdt_rmids / s->snc, node = cpu->node_id % s->snc;

	if (s->snc == 1)
		return rmid;
	if (s->snc_config & SNC_PARTITIONED)
		return rmid / share == node ? rmid : -1;
	return rmid < share ? node * share + rmid : -1;
}

static void report(Oobmsm *s, X86CPU *cpu, int64_t now)
{
	uint32_t rmid = cpu->env.msr_pqr_assoc % OOBMSM_MAX_RMIDS;
	int number = linux_number(cpu), physical = physical_rmid(s, cpu);
	int aggregator = cpu->core_id / s->functions % s->aggregators;
	int64_t *since = &s->reported_ns[number];
	int64_t *tsc_since = &s->reported_tsc[number];
	int64_t ns = now - *since, tsc = cpus_get_elapsed_ticks() - *tsc_since;
	uint64_t pj = ns * (s->control[OOBMSM_MILLIWATTS + number] ?: CORE_MW);
	uint64_t rate = s->control[OOBMSM_MB_PER_S + number] ?: CORE_MB_PER_S;
	uint64_t bytes = s->rapl ? ns * rate / 1000 : 0;

	*since = now;
	*tsc_since += tsc;
	if (s->control[OOBMSM_PHYSICAL_ROWS])
		rmid = physical;
	if (cpu->socket_id != s->package || cpu->core_id % s->functions != s->function ||
	    CPU(cpu)->halted || rmid >= s->rows || s->control[OOBMSM_PAUSED])
		return;
	s->pending_ns[aggregator][rmid] += ns;
	s->pending_tsc[aggregator][rmid] += tsc;
	s->pending_pj[aggregator][rmid] += pj;
	s->cpu_pj[number] += pj;
	if (physical >= 0)
		s->traffic[physical] += bytes;
	s->rapl_pj[OOBMSM_RAPL_PACKAGE] += pj + ns * BUSY_UNCORE_MW;
	s->rapl_pj[OOBMSM_RAPL_DRAM] += bytes * PJ_PER_BYTE;
	if (!s->late)
		publish(s, aggregator, rmid);
}

void oobmsm_set_pqr_assoc(X86CPU *cpu, uint64_t value)
{
	qemu_mutex_lock_iothread();
	/* WRMSR ends its translation block, so -icount may read the clock. */
	CPU(cpu)->can_do_io = 1;
	for (GSList *d = live_devices; d; d = d->next)
		report(d->data, cpu, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL));
	cpu->env.msr_pqr_assoc = value;
	qemu_mutex_unlock_iothread();
}

/* IA32_QM_CTR. The cache holds what a test has set, and all traffic is local. */
uint64_t oobmsm_get_qm_ctr(X86CPU *cpu)
{
	const uint64_t occupancy = 1, unavailable = 1ULL << 62;
	uint32_t rmid = (cpu->env.msr_qm_evtsel >> 32) % OOBMSM_MAX_RMIDS;
	bool traffic = (uint8_t)cpu->env.msr_qm_evtsel != occupancy;
	uint64_t bytes = 0, flags = 0, unit = TRAFFIC_UNIT;

	qemu_mutex_lock_iothread();
	for (GSList *d = live_devices; d; d = d->next) {
		Oobmsm *s = d->data;

		if (s->package != cpu->socket_id)
			continue;
		flags |= traffic && s->control[OOBMSM_NO_TRAFFIC] ? unavailable : 0;
		bytes += traffic ? s->traffic[rmid] : s->occupancy[rmid];
		unit = TRAFFIC_UNIT / s->snc;
	}
	qemu_mutex_unlock_iothread();
	return flags | (uint32_t)(bytes / unit);
}

void oobmsm_set_snc_config(X86CPU *cpu, uint64_t value)
{
	qemu_mutex_lock_iothread();
	for (GSList *d = live_devices; d; d = d->next) {
		Oobmsm *s = d->data;

		if (s->package == cpu->socket_id)
			s->snc_config = value;
	}
	qemu_mutex_unlock_iothread();
}

uint64_t oobmsm_get_snc_config(X86CPU *cpu)
{
	uint64_t value = SNC_PARTITIONED;

	qemu_mutex_lock_iothread();
	for (GSList *d = live_devices; d; d = d->next) {
		Oobmsm *s = d->data;

		if (s->package == cpu->socket_id)
			value = s->snc_config;
	}
	qemu_mutex_unlock_iothread();
	return value;
}

/* The platform's domain is on package 0, which is given what the others have used. */
static void update_rapl(Oobmsm *s, int64_t ns)
{
	uint64_t *pj = s->rapl_pj;

	pj[OOBMSM_RAPL_PACKAGE] += ns * UNCORE_MW;
	pj[OOBMSM_RAPL_DRAM] += ns * DRAM_MW;
	pj[OOBMSM_RAPL_PLATFORM] += ns * PLATFORM_MW;
	for (GSList *d = live_devices; d; d = d->next) {
		Oobmsm *first = d->data;

		if (!first->package)
			first->rapl_pj[OOBMSM_RAPL_PLATFORM] +=
				pj[OOBMSM_RAPL_PACKAGE] + pj[OOBMSM_RAPL_DRAM];
	}
	for (int domain = 0; domain < OOBMSM_DOMAINS; domain++) {
		*(uint32_t *)(s->mem + OOBMSM_RAPL_ENERGY(domain)) +=
			to_counts(pj[domain], RAPL_BITS, &s->rapl_remainder[domain]);
		pj[domain] = 0;
	}
}

static void oobmsm_tick(void *opaque)
{
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	Oobmsm *s = opaque;
	CPUState *cs;

	for (cs = first_cpu; cs; cs = CPU_NEXT(cs))
		report(s, X86_CPU(cs), now);
	for (int a = 0; a < s->aggregators && s->late; a++) {
		for (int rmid = 0; rmid < s->rows; rmid++) {
			if (s->pending_ns[a][rmid])
				publish(s, a, rmid);
		}
	}
	for (int n = 0; n < OOBMSM_KINDS * s->aggregators; n++) {
		uint64_t *status = region(s, n) + counter_words(s, n / s->aggregators);

		if (s->control[OOBMSM_LOSSY] & BIT(n)) {
			status[OOBMSM_LOSS_COUNT]++;
			status[OOBMSM_LOSS_TIME] = now / CRYSTAL_NS;
		}
		if (!(s->control[OOBMSM_STOPPED] & BIT(n)))
			status[OOBMSM_UPDATE_TIME] = now / CRYSTAL_NS;
	}
	if (s->rapl && !s->control[OOBMSM_PAUSED])
		update_rapl(s, now - s->ticked_ns);
	s->ticked_ns = now;
	timer_mod(s->timer, now + TICK_NS);
}

static void add_capability(Oobmsm *s, int pos, int id, int entries, int bytes, int table)
{
	PCIDevice *d = &s->parent;

	pcie_add_capability(d, s->dvsec ? 0x23 : PCI_EXT_CAP_ID_VNDR, 1, pos, 16);
	pci_set_long(d->config + pos + 4,
		     (s->dvsec ? PCI_VENDOR_ID_INTEL : id) | 1 << 16 | 16 << 20);
	pci_set_word(d->config + pos + 8, s->dvsec ? id : 0);
	d->config[pos + 0xa] = entries;
	d->config[pos + 0xb] = bytes / 4;
	pci_set_long(d->config + pos + 0xc, table);
}

static void add_telemetry(Oobmsm *s, int index, uint32_t guid, uint32_t base, uint32_t bytes)
{
	uint32_t offset = OOBMSM_TELEMETRY + index * ENTRY_BYTES;
	uint32_t *entry = (uint32_t *)(s->mem + offset);

	entry[0] = (s->type3 ? 3 : 2) | bytes / 4 << 12;
	entry[1] = guid;
	entry[2] = s->type3 ? base - offset - ENTRY_BYTES : base;
}

/* Foreign regions go between ours while they last, and then after them. */
static void fill_telemetry(Oobmsm *s)
{
	int ours = OOBMSM_KINDS * s->aggregators, index = 0;

	for (int n = 0; n < MAX(ours, s->foreign); n++) {
		int kind = n / s->aggregators;

		if (n < s->foreign)
			add_telemetry(s, index++, FOREIGN_GUID + n, OOBMSM_FOREIGN, 0x400);
		if (n >= ours)
			continue;
		add_telemetry(s, index++, s->guid[kind], OOBMSM_REGION(n),
			      8 * (counter_words(s, kind) + OOBMSM_STATUS_WORDS));
		for (int i = 0; i < counter_words(s, kind); i++)
			region(s, n)[i] = OOBMSM_VALID;
	}
	add_capability(s, 0x110, 2, index, ENTRY_BYTES, OOBMSM_TELEMETRY);
}

static void fill_features(Oobmsm *s)
{
	static const uint32_t feature_id[OOBMSM_KINDS] = { 0xb, 0x3 };

	for (int kind = 0; kind < OOBMSM_KINDS; kind++) {
		uint32_t *entry = (uint32_t *)(s->mem + OOBMSM_FEATURES + kind * ENTRY_BYTES);
		uint32_t offset = 0x100 * (kind + 1);
		uint32_t *table = entry + (ENTRY_BYTES + offset) / 4;

		entry[0] = 3 | 6 << 12;
		entry[1] = feature_id[kind];
		entry[2] = offset;
		table[0] = 4 | 1 << 8;
		table[2] = s->rmids[kind];
		table[5] = s->guid[kind];
	}
	add_capability(s, 0x120, 12, OOBMSM_KINDS, ENTRY_BYTES, OOBMSM_FEATURES);
}

static void fill_rapl(Oobmsm *s)
{
	static const uint8_t types[OOBMSM_DOMAINS] = { 2, 4, 1 };
	const uint64_t unit = 1, energy = 7, info = 10;
	const uint64_t present = BIT(unit) | BIT(energy) | BIT(info);

	stq_le_p(s->mem + OOBMSM_TPMI + 16,
		 1 << 8 | OOBMSM_DOMAINS * OOBMSM_DOMAIN_SIZE / 4 << 16 | 3ULL << 32);
	/* The mailbox's answer: enabled. */
	stl_le_p(s->mem + OOBMSM_TPMI_CONTROL + 12, 1);
	for (int n = 0; n < OOBMSM_DOMAINS; n++) {
		uint64_t *domain = (uint64_t *)(s->mem + OOBMSM_TPMI_RAPL + n * OOBMSM_DOMAIN_SIZE);

		domain[0] = 1 | types[n] << 8 | 1 << 16 | present << 32;
		domain[unit] = 3 | RAPL_BITS << 6 | 10 << 12;
		/* Linux drops a domain that has counted nothing. */
		domain[energy] = 1;
		domain[info] = !s->package;
	}
}

static void fill_tpmi(Oobmsm *s)
{
	stq_le_p(s->mem + OOBMSM_TPMI, 0x81 | 1 << 8 | 4 << 16 | 1ULL << 32);
	stq_le_p(s->mem + OOBMSM_TPMI + 8, 0x80 | 1 << 8 | 12 << 16 | 2ULL << 32);
	stq_le_p(s->mem + OOBMSM_TPMI_INFO, 0x02);
	stq_le_p(s->mem + OOBMSM_TPMI_INFO + 8, s->parent.devfn | s->package << 16);
	if (s->rapl)
		fill_rapl(s);
	add_capability(s, 0x100, 66, 2 + s->rapl, 8, OOBMSM_TPMI);
}

static bool geometry_fits(Oobmsm *s)
{
	for (int kind = 0; kind < OOBMSM_KINDS; kind++) {
		if ((uint64_t)s->rows * s->events[kind] + OOBMSM_STATUS_WORDS >
		    OOBMSM_REGION_SIZE / 8)
			return false;
	}
	return s->aggregators && s->aggregators <= MAX_AGGREGATORS &&
	       s->rows <= OOBMSM_MAX_RMIDS && s->foreign <= MAX_FOREIGN &&
	       s->function < s->functions && s->snc && s->snc <= MAX_SNC;
}

static void oobmsm_realize(PCIDevice *d, Error **errp)
{
	g_autofree char *name = g_strdup_printf("oobmsm-ram-%d", d->devfn);
	Oobmsm *s = OOBMSM(d);

	if (!geometry_fits(s)) {
		error_setg(errp, "rows, events, aggregators, foreign, function or snc is wrong");
		return;
	}
	pci_config_set_device_id(d->config, s->device_id);
	memory_region_init_ram(&s->ram, OBJECT(s), name, OOBMSM_BAR_SIZE, &error_fatal);
	memory_region_init_io(&s->mmio, OBJECT(s), &oobmsm_ops, s, "oobmsm", OOBMSM_BAR_SIZE);
	s->mem = memory_region_get_ram_ptr(&s->ram);
	pci_register_bar(d, 0, PCI_BASE_ADDRESS_MEM_TYPE_64, &s->mmio);
	pci_register_bar(d, 2, PCI_BASE_ADDRESS_MEM_TYPE_64, &s->ram);

	s->snc_config = SNC_PARTITIONED;
	s->occupancy = (uint64_t *)(s->mem + OOBMSM_OCCUPANCY);
	s->cpu_pj = (uint64_t *)(s->mem + OOBMSM_CPU_ENERGY);
	s->control = (uint64_t *)(s->mem + OOBMSM_CONTROL);
	s->control[OOBMSM_PACKAGE] = s->package;
	s->control[OOBMSM_FUNCTION] = s->function;
	s->control[OOBMSM_AGGREGATORS] = s->aggregators;
	s->control[OOBMSM_ROWS] = s->rows;
	for (int kind = 0; kind < OOBMSM_KINDS; kind++)
		s->control[OOBMSM_EVENTS + kind] = s->events[kind];

	pcie_endpoint_cap_init(d, 0x80);
	fill_tpmi(s);
	fill_telemetry(s);
	fill_features(s);

	if (s->live) {
		live_devices = g_slist_prepend(live_devices, s);
		s->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, oobmsm_tick, s);
		timer_mod(s->timer, TICK_NS);
	}
}

static Property oobmsm_props[] = {
	DEFINE_PROP_UINT32("package", Oobmsm, package, 0),
	DEFINE_PROP_UINT32("function", Oobmsm, function, 0),
	DEFINE_PROP_UINT32("functions", Oobmsm, functions, 1),
	DEFINE_PROP_UINT32("aggregators", Oobmsm, aggregators, 2),
	DEFINE_PROP_UINT32("rows", Oobmsm, rows, 576),
	DEFINE_PROP_UINT32("device-id", Oobmsm, device_id, 0x09a7),
	DEFINE_PROP_UINT32("foreign", Oobmsm, foreign, 0),
	DEFINE_PROP_UINT32("snc", Oobmsm, snc, 1),
	DEFINE_PROP_UINT32("energy-guid", Oobmsm, guid[OOBMSM_ENERGY], 0x26696143),
	DEFINE_PROP_UINT32("energy-events", Oobmsm, events[OOBMSM_ENERGY], 2),
	DEFINE_PROP_UINT32("energy-rmids", Oobmsm, rmids[OOBMSM_ENERGY], 576),
	DEFINE_PROP_UINT32("perf-guid", Oobmsm, guid[OOBMSM_PERF], 0x26557651),
	DEFINE_PROP_UINT32("perf-events", Oobmsm, events[OOBMSM_PERF], 7),
	DEFINE_PROP_UINT32("perf-rmids", Oobmsm, rmids[OOBMSM_PERF], 576),
	DEFINE_PROP_BOOL("live", Oobmsm, live, true),
	DEFINE_PROP_BOOL("late", Oobmsm, late, false),
	DEFINE_PROP_BOOL("dvsec", Oobmsm, dvsec, false),
	DEFINE_PROP_BOOL("type3", Oobmsm, type3, false),
	DEFINE_PROP_BOOL("rapl", Oobmsm, rapl, false),
	DEFINE_PROP_END_OF_LIST(),
};

static void oobmsm_class_init(ObjectClass *klass, void *data)
{
	PCIDeviceClass *k = PCI_DEVICE_CLASS(klass);

	k->realize = oobmsm_realize;
	k->vendor_id = PCI_VENDOR_ID_INTEL;
	k->device_id = 0x09a7;
	k->class_id = PCI_CLASS_SYSTEM_OTHER;
	device_class_set_props(DEVICE_CLASS(klass), oobmsm_props);
}

static const TypeInfo oobmsm_info = {
	.name = TYPE_OOBMSM,
	.parent = TYPE_PCI_DEVICE,
	.instance_size = sizeof(Oobmsm),
	.class_init = oobmsm_class_init,
	.interfaces = (InterfaceInfo[]) { { INTERFACE_PCIE_DEVICE }, { } },
};

static void oobmsm_register(void)
{
	type_register_static(&oobmsm_info);
}

type_init(oobmsm_register)
