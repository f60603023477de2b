/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where things are in the emulated device. BAR 0 is what drivers see. BAR 2
 * does not exist on hardware: it is the same storage as plain RAM, so that a
 * test can set any word of it.
 */
#ifndef OOBMSM_MAP_H
#define OOBMSM_MAP_H

#define OOBMSM_BAR_SIZE		0x100000
#define OOBMSM_TELEMETRY	0x0000
#define OOBMSM_FEATURES		0x1000
#define OOBMSM_TPMI		0x2000
#define OOBMSM_TPMI_INFO	0x2400
#define OOBMSM_TPMI_CONTROL	0x2800
#define OOBMSM_TPMI_RAPL	0x2c00
#define OOBMSM_FOREIGN		0x8000
/* A word for each physical RMID: the bytes of the package's L3 cache that it occupies. */
#define OOBMSM_OCCUPANCY	0x9000
/* A word for each CPU: the picojoules that it has been charged, whatever its RMID. */
#define OOBMSM_CPU_ENERGY	0xb000
#define OOBMSM_CONTROL		0xf000
#define OOBMSM_REGION_SIZE	0x10000
/* Region n is number kind * aggregators + aggregator. */
#define OOBMSM_REGION(n)	(OOBMSM_REGION_SIZE * ((n) + 1))

#define OOBMSM_VALID		(1ULL << 63)
#define OOBMSM_MAX_RMIDS	1024
/* Of those that are present, which are numbered as Linux numbers them. */
#define OOBMSM_MAX_CPUS		128

enum { OOBMSM_RAPL_PACKAGE, OOBMSM_RAPL_DRAM, OOBMSM_RAPL_PLATFORM, OOBMSM_DOMAINS };

#define OOBMSM_DOMAIN_SIZE	128
#define OOBMSM_RAPL_ENERGY(n)	(OOBMSM_TPMI_RAPL + (n) * OOBMSM_DOMAIN_SIZE + 56)

enum { OOBMSM_ENERGY, OOBMSM_PERF, OOBMSM_KINDS };

/* The words that follow a region's last row. */
enum { OOBMSM_LOSS_COUNT, OOBMSM_LOSS_TIME, OOBMSM_UPDATE_TIME, OOBMSM_STATUS_WORDS };

/* The words at OOBMSM_CONTROL. A mask has a bit for each region. */
enum {
	OOBMSM_READS,		/* counts reads of any region */
	OOBMSM_NARROW_READS,	/* those of them under 64 bits wide */
	OOBMSM_WRITES,		/* counts writes outside the TPMI mailbox */
	OOBMSM_PAUSED,		/* if set, no core is charged, and RAPL stands */
	OOBMSM_ALL_ONES,	/* mask: reads as a device that is gone */
	OOBMSM_STOPPED,		/* mask: its clock stands */
	OOBMSM_LOSSY,		/* mask: loses what it is sent, and says so */
	OOBMSM_NO_TRAFFIC,	/* if set, memory traffic is unavailable */
	OOBMSM_READ_NS,		/* under -icount, the time that a read of a region takes */
	OOBMSM_PHYSICAL_ROWS,	/* if set, a core under SNC is charged to its physical RMID */
	/* A word for each CPU, of what it does while it runs; 0 for the default. */
	OOBMSM_MILLIWATTS,
	OOBMSM_MB_PER_S = OOBMSM_MILLIWATTS + OOBMSM_MAX_CPUS,
	/* The rest describes the device to tests. */
	OOBMSM_PACKAGE = OOBMSM_MB_PER_S + OOBMSM_MAX_CPUS,
	OOBMSM_FUNCTION,
	OOBMSM_AGGREGATORS,
	OOBMSM_ROWS,
	OOBMSM_EVENTS,		/* one word for each kind */
};

#endif
