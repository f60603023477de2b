# SPDX-License-Identifier: MIT
#
# libaet, shared and static. O=DIR builds it in another folder.

O ?= .
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# The first folder under PREFIX that Python searches.
PYTHONDIR ?= $(firstword $(filter $(PREFIX)/lib%,$(shell python3 -c \
	'import site; print(*site.getsitepackages())' 2>/dev/null)) $(PREFIX)/lib/python3/dist-packages)
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
SONAME := libaet.so.1
OBJECTS := $(patsubst %.c,$(O)/%.o,$(notdir $(wildcard *.c ../common/*.c)))
vpath %.c ../common
# objcopy cannot hide the names in an object that awaits link-time optimization.
AET_CFLAGS := -std=gnu11 -Wall -Wextra -D_GNU_SOURCE -pthread -fPIC -fno-semantic-interposition \
	-fno-lto -iquote $(O) -iquote .. -DAET_VERSION='"$(VERSION)"'

all: $(O)/libaet.a $(O)/$(SONAME)

# A thread that ends calls into the library, so that must stay loaded.
$(O)/$(SONAME): $(OBJECTS) libaet.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -o $@ $(OBJECTS) \
		-Wl,-soname,$(SONAME),--version-script=libaet.map,--no-undefined-version,-z,nodelete

# One object, so that the names which its files share cannot clash with a program's.
$(O)/libaet.a: $(OBJECTS)
	$(LD) -r -o $(O)/libaet.o $^
	$(OBJCOPY) --wildcard --keep-global-symbol='aet_*' $(O)/libaet.o
	$(RM) $@
	$(AR) qcs $@ $(O)/libaet.o

$(O)/%.o: %.c $(wildcard *.h ../common/*.h ../kernel/uapi/*.h) $(O)/known-events.h Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) $(AET_CFLAGS) -c -o $@ $<

# Linux's own driver gives no units or meanings, so the layouts' are built in for it.
$(O)/known-events.h: known-events.awk $(wildcard ../events/*.layout)
	@mkdir -p $(@D)
	awk -f known-events.awk $(filter %.layout,$^) >$@

install: install-shared install-dev install-python

install-shared: all
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(O)/$(SONAME)

install-dev: all
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(O)/libaet.a
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libaet.so'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include' aet.h ../kernel/uapi/aet_counts.h
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man3' libaet.3
	sed 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(PREFIX)/include|; s|@VERSION@|$(VERSION)|' \
		libaet.pc.in | install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/libaet.pc'

install-python:
	install -D -m 644 -t '$(DESTDIR)$(PYTHONDIR)/aet' python/aet/*.py python/aet/py.typed

uninstall:
	$(RM) -r '$(DESTDIR)$(PYTHONDIR)/aet'
	$(RM) $(foreach file,$(SONAME) libaet.so libaet.a pkgconfig/libaet.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
		'$(DESTDIR)$(PREFIX)/include/aet.h' '$(DESTDIR)$(PREFIX)/include/aet_counts.h' \
		'$(DESTDIR)$(PREFIX)/share/man/man3/libaet.3'

clean:
	$(RM) $(OBJECTS) $(addprefix $(O)/,libaet.o libaet.a $(SONAME) known-events.h)

.PHONY: all install install-shared install-dev install-python uninstall clean
.DELETE_ON_ERROR:
