# SPDX-License-Identifier: GPL-2.0-only
#
# O is the folder of a build of tools/, which has sanitizers unless SANITIZERS is empty.

O ?= $(error set O to what 'scripts/build-tool --sanitize' prints)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
LIBRARIES := expat cmocka json-c sqlite3 zlib libpq
CFLAGS := -O1 -g -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -Werror \
	-D_GNU_SOURCE -iquote ../../tools -iquote ../.. -I$(O)/include \
	$(SANITIZERS) $(shell pkg-config --cflags $(LIBRARIES))
LINK = $(CC) $(CFLAGS) -o $@ $(filter-out %.h,$^) $(shell pkg-config --libs $(LIBRARIES)) -lcsv -lm

$(O)/unit: $(patsubst %.c,$(O)/unit-tests/%.o,$(wildcard *.c)) $(O)/parts.a $(O)/libaet/libaet.a
	$(LINK)

$(O)/unit-tests/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/make-history: ../fixtures/make-history.c $(O)/parts.a $(O)/libaet/libaet.a
	$(LINK)

-include $(wildcard $(O)/unit-tests/*.d)
