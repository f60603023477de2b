# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Bash completion for aet(1). Subcommands and options come from --help.

# Offer the lines of standard input. Names are text, and must never be expanded.
_aet_offer()
{
	local line

	while IFS= read -r line; do
		printf -v line %q "$line"
		[[ $line != "$cur"* ]] || COMPREPLY+=("$1$line")
	done
}

# _aet_names TABLE COLUMNS
_aet_names()
{
	"${words[0]}" list "$1" --columns "$2" --field-separator '\t' --no-header 2>/dev/null
}

_aet_value()
{
	local done=${cur%"${cur##*,}"}

	case $1 in
	-e | --event)
		cur=${cur##*,}
		_aet_offer "$done" < <(_aet_names events name,absent | sed -n 's/\t$//p')
		;;
	-g | --group)
		_aet_offer '' < <(_aet_names groups path | grep -v '[\\"]' |
			if [[ $cur == /* ]]; then cat; else sed -n 's|.*/mon_groups/||p'; fi)
		;;
	--cgroup)
		_aet_offer '' < <(find /sys/fs/cgroup -mindepth 1 -type d -printf '%P\n' 2>/dev/null)
		;;
	-s | --sort) _aet_offer '' < <(printf '%s\n' power energy name) ;;
	-b | --by) _aet_offer '' < <(printf '%s\n' workload job kind user namespace controller pod \
		host owner month day hour) ;;
	-p | --pid) _aet_offer '' < <(find /proc -maxdepth 1 -name '[0-9]*' -printf '%f\n') ;;
	-o | --output | --input | --textfile | --history | --token-file | --owners | --price | --carbon | \
		--statements) _filedir ;;
	esac
}

_aet()
{
	# shellcheck disable=SC2034 # _init_completion sets them all
	local cur prev words cword split help i

	_init_completion -s || return
	if ((cword == 1)); then
		_aet_offer '' < <("$1" --help | awk '/^  [a-z]/ { print $1 }')
		return
	fi
	help=$("$1" "${words[1]}" --help 2>/dev/null | grep -E '^ +-')
	for ((i = 2; i < cword; i++)); do
		# In the help, the value of an option follows it in capitals.
		if grep -qE -- " ${words[i]//[^[:alnum:]-]/_}(, --[a-z-]+)? [A-Z[]" <<<"$help"; then
			((++i < cword)) || split=true
		elif [[ ${words[1]} == @(stat|run) && ${words[i]} != -?* || ${words[i]} == -- ]]; then
			[[ ${words[i]} != -- ]] || ((i++))
			_command_offset "$i"
			return
		fi
	done
	if [[ $split == true ]]; then
		_aet_value "$prev"
	elif [[ $cur == -* ]]; then
		_aet_offer '' < <(grep -oE -- '--[a-z-]+' <<<"$help" | sort -u)
	elif [[ ${words[1]} == help ]]; then
		_aet_offer '' < <("$1" --help | awk '/^  [a-z]/ { print $1 }')
	elif [[ ${words[1]} == remove ]]; then
		_aet_value --group
	elif [[ ${words[1]} == history ]]; then
		_aet_offer '' < <(printf '%s\n' backup check prune push)
	elif [[ ${words[1]} == list ]]; then
		_aet_offer '' < <(printf '%s\n' groups events workloads)
	elif [[ ${words[1]} == @(stat|run) ]]; then
		_command_offset "$cword"
	fi
}

complete -F _aet aet
