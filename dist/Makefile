# SPDX-License-Identifier: GPL-2.0-only
#
# What "make install" and the Debian packages put where.

PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
source := $(DESTDIR)/usr/src/intel-aet-$(VERSION)
root := $(DESTDIR)$(PREFIX)
config := $(DESTDIR)/etc/intel-aet.conf

AET_UNITS := aet-export.service aet-follow.service aet-record.service aet-push.service \
	aet-push.timer aet-guests.service
MODULE_UNITS := intel-aet.service intel-aet-layouts.path intel-aet-layouts.service

# install_units UNITS
define install_units
	install -d '$(DESTDIR)$(UNITDIR)'
	set -e; for unit in $(1); do \
		sed 's|=/usr/|=$(PREFIX)/|' systemd/$$unit >'$(DESTDIR)$(UNITDIR)'/$$unit; \
		chmod 644 '$(DESTDIR)$(UNITDIR)'/$$unit; \
	done
endef

install: install-aet install-dkms
	$(MAKE) -C ../libaet install PREFIX='$(PREFIX)'
	test -n '$(DESTDIR)' || ldconfig || true
	@echo 'Next: systemd-sysusers && dkms install intel-aet/$(VERSION) &&' \
		'systemctl enable --now intel-aet'

install-aet:
	$(MAKE) -C ../tools install PREFIX='$(PREFIX)'
	install -D ../scripts/import-layout '$(root)/bin/aet-import-layout'
	install -D -m 644 -t '$(root)/share/man/man1' aet-import-layout.1
	install -D -m 644 -t '$(root)/share/intel-aet' monitoring/* fleet.sql
	install -t '$(root)/share/intel-aet' slurm-*
	install -t '$(root)/libexec/intel-aet' retire-drop-in
	install -D -m 644 -t '$(root)/share/doc/aet' ../NEWS.md ../Documentation/*.md
	install -D -m 644 -t '$(root)/share/doc/aet/ABI/testing' ../Documentation/ABI/testing/*
	install -D -m 644 sysusers.conf '$(root)/lib/sysusers.d/intel-aet.conf'
	$(call install_units,$(AET_UNITS))

install-dkms:
	set -e; for file in dkms.conf $$(../scripts/module-sources); do \
		if [ -x ../$$file ]; then mode=755; else mode=644; fi; \
		install -D -m $$mode ../$$file '$(source)'/$$file; \
	done
	install -D -t '$(root)/libexec/intel-aet' mount-aetfs selinux-policy
	install -D -m 644 -t '$(root)/share/selinux/packages' intel-aet.cil
	test -e '$(config)' || install -D -m 644 intel-aet.conf '$(config)'
	$(call install_units,$(MODULE_UNITS))

# The configuration stays if it was changed.
uninstall:
	$(MAKE) -C ../libaet uninstall PREFIX='$(PREFIX)'
	rm -rf '$(source)' $(foreach dir,share/intel-aet share/doc/aet libexec/intel-aet,'$(root)/$(dir)')
	rm -f $(foreach name,aet aet-import-layout,'$(root)/bin/$(name)' '$(root)/share/man/man1/$(name).1') \
		'$(root)/share/bash-completion/completions/aet' '$(root)/share/selinux/packages/intel-aet.cil' \
		'$(root)/lib/sysusers.d/intel-aet.conf' \
		$(foreach unit,$(AET_UNITS) $(MODULE_UNITS),'$(DESTDIR)$(UNITDIR)/$(unit)')
	! cmp -s intel-aet.conf '$(config)' || rm '$(config)'

.PHONY: install install-aet install-dkms uninstall
