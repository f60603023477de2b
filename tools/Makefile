# SPDX-License-Identifier: GPL-2.0-only
#
# The aet command. O=DIR builds it in another folder.

O ?= .
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

LINKED := smartcols json-c
# See common/library.h for the others.
LIBRARIES := $(LINKED) ncursesw libmicrohttpd sqlite3
SOURCES := $(wildcard *.c */*.c)
OBJECTS := $(SOURCES:%.c=$(O)/%.o)

AET_CFLAGS := -std=gnu11 -Wall -Wextra -D_GNU_SOURCE -iquote . -I$(O)/include \
	$(filter -I%,$(shell $(PKG_CONFIG) --silence-errors --cflags $(LIBRARIES)))
AET_LIBS = $(shell $(PKG_CONFIG) --libs $(LINKED)) -ldl -lm -pthread

$(O)/aet: $(OBJECTS) $(O)/libaet/libaet.a
	$(CC) $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $^ $(AET_LIBS) $(LDLIBS)

# Everything but main(), for unit tests.
$(O)/commands.a: $(filter-out $(O)/main.o,$(OBJECTS))
	$(RM) $@
	$(AR) qcs $@ $^

$(O)/%.o: %.c Makefile $(O)/include/aet.h | libraries
	@mkdir -p $(@D)
	$(CC) $(AET_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -MF $(@D)/.$(@F).d -c -o $@ $<

# aet sees the library as any program does: its public header, and nothing beside it.
$(O)/include/aet.h: ../libaet/aet.h
	install -D -m 644 $< $@

$(O)/libaet/libaet.a: FORCE
	@$(MAKE) --no-print-directory -s -C ../libaet O='$(abspath $(@D))' '$(abspath $@)'

libraries:
	@$(PKG_CONFIG) --exists $(LIBRARIES) || \
		{ echo "aet needs pkg-config and the development files of: $(LIBRARIES)" >&2; exit 1; }

install: $(O)/aet
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(O)/aet
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' aet.1
	install -D -m 644 aet.bash '$(DESTDIR)$(PREFIX)/share/bash-completion/completions/aet'

clean:
	$(RM) $(O)/aet $(O)/commands.a $(OBJECTS) $(DEPENDENCIES)
	$(RM) -r $(O)/libaet $(O)/include

DEPENDENCIES := $(foreach object,$(OBJECTS),$(dir $(object)).$(notdir $(object)).d)
-include $(DEPENDENCIES)

.PHONY: FORCE libraries install clean
.DELETE_ON_ERROR:
