# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Shared by the set-up scripts: the cache, progress, and Debian packages.
# Scripts print their result on standard output and talk on standard error.

set -euo pipefail
shopt -s inherit_errexit

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${AET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/intel-aet}
# Downloads are shared; what is built from a checkout belongs to that checkout.
BUILD=$CACHE/build/$(sha256sum <<<"$TOP" | cut -c1-12)
JOBS=$(nproc)
export TOP CACHE BUILD JOBS
# An outer make's variables and job server mean nothing to the builds below.
unset MAKEFLAGS MAKELEVEL MFLAGS
PATH=$PATH:/usr/sbin:/sbin
mkdir -p "$BUILD" "$CACHE/log" "$CACHE/lock"

say()
{
	printf '%s\n' "$*" >&2
}

die()
{
	say "${0##*/}: $*"
	exit 1
}

as_root()
{
	if ((EUID)); then sudo "$@"; else "$@"; fi
}

# lock NAME: wait for whoever else is making NAME, and keep it until we exit.
lock()
{
	local fd

	exec {fd}>"$CACHE/lock/$1"
	flock "$fd"
}

# fingerprint FILE...: changes when the contents do.
fingerprint()
{
	cat "$@" | sha256sum | cut -c1-12
}

# kernel_label NAME: a word for a kernel of get-kernel's, whose name may be a path.
kernel_label()
{
	local last=${1##*/}

	if [[ $1 == /* ]]; then
		echo "${last//[^[:alnum:].-]/_}-$(fingerprint <<<"$1" | cut -c1-4)"
	else
		echo "$1"
	fi
}

# step TITLE COMMAND...: log a long command, and show that it is alive.
step()
{
	local title=$1 start=$SECONDS log pid ticker status=0

	shift
	log=$CACHE/log/${title//[^[:alnum:].]/-}.log
	say "==> $title"
	("$@") >"$log" 2>&1 </dev/null &
	pid=$!
	while ! timeout 20 tail -s 0.2 --pid="$pid" -f /dev/null; do
		say "    $((SECONDS - start)) s: $(tail -n 1 "$log" | cut -c1-64)"
	done >/dev/null &
	ticker=$!
	wait "$pid" || status=$?
	wait "$ticker"
	if ((status)); then
		tail -n 30 "$log" >&2
		die "$title failed; the whole log is $log"
	fi
}

missing_packages()
{
	local package

	comm -23 <(printf '%s\n' "$@" | sort -u) <(
		dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
			while read -r state package; do
				[[ $state != installed ]] || echo "$package"
			done | sort -u)
}

install_packages()
{
	as_root apt-get update
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y \
		-o DPkg::Lock::Timeout=600 --no-install-recommends "$@"
}

# need PACKAGE...: install on this machine those that it lacks.
need()
{
	local missing

	command -v dpkg-query >/dev/null || die "the emulated server is set up on Debian 12 and 13 only"
	mapfile -t missing < <(missing_packages "$@")
	((${#missing[@]})) || return 0
	say "These Debian packages will be installed: ${missing[*]}"
	# Ask for the password here, where the user can see the prompt.
	as_root true
	(lock host-packages && step "Installing packages" install_packages "${missing[@]}")
}

# need_build_dependencies [PACKAGE]...: those of the command, and more.
need_build_dependencies()
{
	# shellcheck disable=SC2046 # one package a word
	need build-essential pkgconf $(sed -n 's/^ \(lib[a-z0-9-]*-dev\),$/\1/p' "$TOP/debian/control") "$@"
}

# debian_mirror [-security]: the one that this machine already uses.
debian_mirror()
{
	local mirror

	# shellcheck disable=SC2016 # apt expands these
	mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v suite="${1:-}" '$1 ~ "^(bookworm|trixie)" suite "$" && !seen++ { print $2 }')
	[[ $mirror ]] || die "apt has no source for Debian 12 or 13${1:+ (${1#-})}"
	echo "$mirror"
}

# apt_in SUITE TOOL ARGS...: run apt-get or apt-cache on a private state that
# knows one suite and its sources. The machine's own apt set-up is left alone.
apt_in()
{
	local suite=$1 tool=$2 dir=$CACHE/apt/$1 security
	local options=(-o "Dir::Etc::SourceList=$dir/sources.list"
		-o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$dir/lists"
		-o "Dir::State::Status=$dir/status" -o "Dir::Cache=$dir/cache"
		-o Acquire::Languages=none -o Acquire::Retries=3
		-o "APT::Sandbox::User=$(id -un)")

	shift 2
	(
		lock "apt-$suite"
		# A mirror drops old files, so an index is good for a day.
		[[ -z $(find "$dir/updated" -mtime -1 2>/dev/null) ]] || exit 0
		mkdir -p "$dir/lists/partial" "$dir/cache/archives/partial"
		: >"$dir/status"
		echo "deb $(debian_mirror) $suite main" >"$dir/sources.list"
		if [[ $suite == bookworm ]]; then
			echo "deb-src $(debian_mirror) $suite main"
			! security=$(debian_mirror -security 2>/dev/null) ||
				echo "deb $security bookworm-security main"
		fi >>"$dir/sources.list"
		apt-get "${options[@]}" -o APT::Update::Error-Mode=any update >&2
		touch "$dir/updated"
	)
	"$tool" "${options[@]}" "$@"
}

# unpack SUITE DIR PACKAGE...: download packages and unpack them, uninstalled.
unpack()
{
	local suite=$1 dir=$2 deb

	shift 2
	mkdir -p "$dir/debs"
	(cd "$dir/debs" && apt_in "$suite" apt-get download "$@")
	for deb in "$dir"/debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir"
	done
	rm -r "$dir/debs"
}

# dependency SUITE PACKAGE PATTERN: the name of what PACKAGE depends on.
dependency()
{
	apt_in "$1" apt-cache depends "$2" |
		awk -v pattern="$3" '$1 == "Depends:" && $2 ~ pattern && !seen++ { print $2 }' | grep .
}

# copy_program ROOT PROGRAM: put PROGRAM in ROOT/usr/bin, and its libraries in place.
copy_program()
{
	install -D -t "$1/usr/bin" "$2"
	copy_dependencies "$1" "$2"
}

# copy_dependencies ROOT FILE...
copy_dependencies()
{
	local library

	for library in $(ldd "${@:2}" | grep -oP '\s\K/\S*' | sort -u); do
		install -D "$library" "$1$library"
	done
}
