// SPDX-License-Identifier: MIT
/* Names as text for people and programs. */
#include "aet.h"
#include "common/util.h"

/* Controls, and what hides or reorders the text around it. */
static bool is_hidden(unsigned int code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0xfeff ||
	       (code >= 0x200b && code <= 0x200f) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2060 && code <= 0x206f);
}

/*
 * The length of the UTF-8 character at @s if it may be shown, or 0. This is not
 * mbrtowc(), because a label or a JSON string must not depend on the locale.
 */
static int plain_length(const unsigned char *s)
{
	static const unsigned int least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	int length = *s < 0x80 ? 1 : *s < 0xc0 ? 0 : *s < 0xe0 ? 2 : *s < 0xf0 ? 3 : 4;
	unsigned int code = length == 1 ? *s : *s & 0xff >> length;

	for (int i = 1; i < length; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return code == '\\' || is_hidden(code) ? 0 : length;
}

void aet_escape(char *out, const char *raw)
{
	const unsigned char *s = (const unsigned char *)raw;

	while (*s) {
		int length = *s >= ' ' && *s < 0x7f && *s != '\\' ? 1 : plain_length(s);

		if (length == 1) {
			*out++ = *s++;
		} else if (length) {
			out = mempcpy(out, s, length);
			s += length;
		} else {
			out += sprintf(out, "\\%03o", *s++);
		}
	}
	*out = '\0';
}

void aet_unescape(char *text)
{
	char *out;

	text = strchrnul(text, '\\');
	for (out = text; *text;) {
		int byte = 0;

		if (*text == '\\' && strspn(text + 1, "01234567") >= 3)
			byte = (text[1] - '0') << 6 | (text[2] - '0') << 3 | (text[3] - '0');
		if (byte > 0 && byte <= 0xff) {
			*out++ = byte;
			text += 4;
		} else {
			*out++ = *text++;
		}
	}
	*out = '\0';
}
