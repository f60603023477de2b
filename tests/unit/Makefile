# SPDX-License-Identifier: GPL-2.0-only
#
# O is the folder of a build of tools/ with sanitizers.

O ?= $(error set O to what 'scripts/build-tool --sanitize' prints)
LIBRARIES := cmocka smartcols json-c
CFLAGS := -O1 -g -Wall -Wextra -Wno-unused-parameter -Werror -D_GNU_SOURCE -iquote ../../tools -I$(O)/include \
	-fsanitize=address,undefined -fno-sanitize-recover=all $(shell pkg-config --cflags $(LIBRARIES))

$(O)/unit: $(wildcard *.[ch]) $(O)/commands.a $(O)/libaet/libaet.a
	$(CC) $(CFLAGS) -o $@ $(filter-out %.h,$^) $(shell pkg-config --libs $(LIBRARIES)) -lm
