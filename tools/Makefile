# SPDX-License-Identifier: GPL-2.0-only
#
# The aet command, laid out in O as it is installed: bin/aet starts libexec/intel-aet/aet-NAME,
# of which there is one for each folder in commands/ and daemons/.

O ?= build
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

# Each program is linked with those that it calls, and so with libcsv, which has no .pc file.
LIBRARIES := expat json-c ncursesw libmicrohttpd sqlite3 zlib libpq
FOLDERS := $(patsubst %/,%,$(wildcard commands/*/ daemons/*/))
# Only the image for Kubernetes has this one, so nothing else needs libcurl.
PODS := $(O)/libexec/intel-aet/aet-pods
PROGRAMS := $(filter-out $(PODS),$(addprefix $(O)/libexec/intel-aet/aet-,$(notdir $(FOLDERS))))
objects = $(patsubst %.c,$(O)/%.o,$(wildcard $(addsuffix /*.c,$(1))))
OBJECTS := $(call objects,. cli lib/* $(FOLDERS)) \
	$(patsubst ../%.c,$(O)/%.o,$(wildcard ../common/*.c))
ARCHIVES := $(O)/parts.a $(O)/libaet/libaet.a

AET_CFLAGS := -std=gnu11 -Wall -Wextra -Wno-missing-field-initializers -D_GNU_SOURCE \
	-iquote . -iquote .. -I$(O)/include \
	$(filter -I%,$(shell $(PKG_CONFIG) --silence-errors --cflags $(LIBRARIES)))

define compile
	@mkdir -p $(@D)
	$(CC) $(AET_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
endef

define link
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ $^ \
		$(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lcsv -lm -pthread $(LDLIBS)
endef

all: $(O)/bin/aet $(PROGRAMS)

pods: $(PODS)
$(PODS): private LDLIBS += -lcurl

$(O)/bin/aet: $(O)/aet.o $(ARCHIVES)
	$(link)

.SECONDEXPANSION:
$(PROGRAMS) $(PODS): $(O)/libexec/intel-aet/aet-%: $(O)/cli/main.o \
		$$(call objects,commands/$$* daemons/$$*) $(ARCHIVES)
	$(link)

# All but the entry points. Unit tests link with it too.
$(O)/parts.a: $(filter-out %/aet.o %/main.o $(O)/daemons/pods/%,$(OBJECTS))
	$(RM) $@
	$(AR) qcs $@ $^

$(O)/%.o: %.c Makefile $(O)/include/aet.h | libraries
	$(compile)

$(O)/common/%.o: ../common/%.c Makefile $(O)/include/aet.h
	$(compile)

# aet sees the library as any program does: its public header, and nothing beside it.
$(O)/include/aet.h: ../libaet/aet.h
	install -D -m 644 $< $@

$(O)/libaet/libaet.a: FORCE
	@$(MAKE) --no-print-directory -s -C ../libaet O='$(abspath $(@D))' '$(abspath $@)'

libraries:
	@$(PKG_CONFIG) --exists $(LIBRARIES) || \
		{ echo "aet needs pkg-config and the development files of: $(LIBRARIES)" >&2; exit 1; }

install: all
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(O)/bin/aet
	install -D -t '$(DESTDIR)$(PREFIX)/libexec/intel-aet' $(PROGRAMS)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' aet.1
	install -D -m 644 aet.bash '$(DESTDIR)$(PREFIX)/share/bash-completion/completions/aet'

clean:
	$(RM) $(OBJECTS) $(OBJECTS:.o=.d) $(ARCHIVES) $(O)/bin/aet $(PROGRAMS) $(PODS) \
		$(O)/include/aet.h
	$(MAKE) -C ../libaet O='$(abspath $(O))/libaet' clean

-include $(OBJECTS:.o=.d)

.PHONY: FORCE all pods libraries install clean
.DELETE_ON_ERROR:
