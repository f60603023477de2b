# SPDX-License-Identifier: GPL-2.0-only
#
# For people. The kernel's build system reads Kbuild instead.

KDIR ?= /lib/modules/$(shell uname -r)/build
refusal = $(shell kernel/compat/check-kernel '$(KDIR)' 2>&1)

modules:
	$(if $(refusal),$(error $(refusal)))
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

clean:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean

# See Documentation/install.md.
install uninstall:
	$(MAKE) -C dist $@

deb:
	@dir=$$(scripts/build-deb) && cp -v "$$dir"/*.deb .

rpm:
	@dir=$$(scripts/build-rpm) && cp -v "$$dir"/*.rpm .

# See Documentation/kubernetes.md.
image:
	@archive=$$(scripts/build-image) && cp -v "$$archive" .

# On a server. PARAMS holds module parameters, such as force=perf.
load:
	@scripts/aet-load load intel-aet.ko $(PARAMS)

unload:
	@scripts/aet-load unload

# On the emulated server.
demo:
	@scripts/run-guest --with aet --with libaet --machine crowded --parallel tests/demo.sh

shell:
	@scripts/run-guest --with aet --with libaet --parallel --interactive --timeout 14400 \
		tests/shell.sh

test:
	@tests/run

test-all:
	@tests/run --all

# KSRC is the source tree of any kernel.
test-kernel:
	@tests/run --tree '$(KSRC)'

soak:
	@scripts/run-guest --kernel debug --machine one-cache --parallel --timeout 2400 \
		tests/guest/stress.sh 1800 $(SEED)

model:
	@scripts/run-guest --timeout 3600 tests/guest/model.sh 100000 $(SEED)

fuzz:
	@tests/host/fuzz 10000000 $(SEED)

bench:
	@bash -c '. scripts/lib.sh && need $$(grep -rh "^# needs:" tests/bench | cut -d : -f 2)'
	@failed=; for bench in $$(find tests/bench -maxdepth 1 -type f -executable | sort); do \
		printf '\n== %s\n\n' $$bench; $$bench || failed="$$failed $$bench"; done; \
	[ -z "$$failed" ] || { printf '\nFailed, or missed a target:%s\n' "$$failed"; exit 1; }

.PHONY: modules clean install uninstall deb rpm image load unload demo shell test test-all \
	test-kernel soak model fuzz bench
