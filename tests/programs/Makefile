# SPDX-License-Identifier: GPL-2.0-only
#
# Each C file here is a program that guest tests can run; lib/ is shared by them.

O ?= $(error set O to a build folder)
CFLAGS := -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -pthread -I../emulator -I../../kernel/uapi -Ilib
HEADERS := $(wildcard lib/*.h) ../emulator/oobmsm-map.h $(wildcard ../../kernel/uapi/*.h)
SHARED := $(patsubst lib/%.c,$(O)/%.o,$(wildcard lib/*.c))

all: $(patsubst %.c,$(O)/bin/%,$(wildcard *.c))

$(O)/bin/%: %.c $(SHARED) $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -static -s -o $@ $< $(SHARED)

$(O)/%.o: lib/%.c $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

.SECONDARY:
