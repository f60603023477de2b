# SPDX-License-Identifier: GPL-2.0-only
#
# The same packages as debian/ makes, with the same rules. The scriptlets call systemctl
# themselves: the stock macros would enable nothing without a preset, and start nothing.

%global daemons aet-follow.service aet-record.service
%global units %{daemons} aet-export.service aet-push.timer aet-guests.service
%global source %{_usrsrc}/%{name}-%{version}
%global places PREFIX=%{_prefix} LIBDIR=%{_libdir} PYTHONDIR=%{python3_sitelib}
%global is_booted [ -d /run/systemd/system ]
%{!?python3_sitelib:%global python3_sitelib %{_prefix}/lib/python3/dist-packages}
%global about %{expand:
Recent Xeon processors count the energy that their cores use for each resctrl
group.}

Name:           intel-aet
Version:        0.3.0
Release:        %{?build_number}%{!?build_number:1}%{?dist}
Summary:        Intel Application Energy Telemetry
License:        GPL-2.0-only AND MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  gcc
BuildRequires:  libcsv-devel
BuildRequires:  make
BuildRequires:  pkgconfig(expat)
BuildRequires:  pkgconfig(json-c)
BuildRequires:  pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(libpq)
BuildRequires:  pkgconfig(ncursesw)
BuildRequires:  pkgconfig(sqlite3)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  python3-devel

%description %{about}
This is the module that serves those counts, with its command and library.

%package dkms
Summary:        Intel Application Energy Telemetry - kernel module
License:        GPL-2.0-only
BuildArch:      noarch
Requires:       aet >= %{version}
Requires:       dkms
Requires:       kmod
Requires(preun): dkms
Requires(posttrans): dkms

%description dkms %{about}
This package has the source of the module that serves those counts, which DKMS
builds for each kernel, and the unit that mounts them under /sys/fs/resctrl.

%package -n aet
Summary:        Intel Application Energy Telemetry - command and daemons
Requires(post): systemd
Recommends:     python3-lxml
Suggests:       %{name}-dkms

%description -n aet %{about}
The aet command measures what a program costs, follows every service,
container, job and virtual machine, reports their joules for any month, and
exports them to Prometheus.

%package -n libaet
Summary:        Intel Application Energy Telemetry - shared library
License:        MIT
Suggests:       %{name}-dkms

%description -n libaet %{about}
With libaet a program measures sections of itself, and reads the counts of
every group.

%package -n libaet-devel
Summary:        Intel Application Energy Telemetry - development files
License:        MIT
Requires:       libaet%{?_isa} = %{version}-%{release}
Provides:       libaet-static = %{version}-%{release}

%description -n libaet-devel %{about}
This package has libaet's header, static library and manual page.

%package -n python3-aet
Summary:        Intel Application Energy Telemetry - Python binding
License:        MIT
BuildArch:      noarch
Requires:       libaet >= %{version}

%description -n python3-aet %{about}
This package has the module "aet" for Python 3.

%prep
%autosetup

%build
%set_build_flags
%make_build -C tools
%make_build -C libaet

%install
%make_install %{places}
chmod 755 %{buildroot}%{_libdir}/libaet.so.1
mkdir -p %{buildroot}%{_prefix}/lib/firmware/intel/aet

%check
tools/build/bin/aet --version

%post dkms
[ "$1" -gt 1 ] || systemctl --no-reload enable intel-aet.service >/dev/null 2>&1 || :

# After the old package's %%preun, which may be for this very version. An upgrade leaves
# aetfs mounted, or every total would start again.
%posttrans dkms
%{_prefix}/libexec/intel-aet/selinux-policy install || :
dkms add %{name}/%{version} >/dev/null || :
for headers in /lib/modules/*/build; do
    kernel=${headers#/lib/modules/}
    if %{source}/kernel/compat/check-kernel "$headers"; then
        dkms install %{name}/%{version} -k "${kernel%%/build}" || :
    fi
done
if %{is_booted}; then
    systemctl daemon-reload
    ! systemctl -q is-enabled intel-aet.service || systemctl start intel-aet.service || :
fi

%preun dkms
if [ "$1" -eq 0 ]; then
    systemctl --no-reload disable intel-aet.service >/dev/null 2>&1 || :
    if %{is_booted}; then
        systemctl stop intel-aet-layouts.path intel-aet.service
        %{_prefix}/libexec/intel-aet/mount-aetfs unload
    fi
    %{_prefix}/libexec/intel-aet/selinux-policy remove || :
fi
dkms remove --all %{name}/%{version} || :

%postun dkms
! %{is_booted} || systemctl daemon-reload || :

%post -n aet
systemd-sysusers intel-aet.conf || :
[ "$1" -gt 1 ] || systemctl --no-reload enable %{daemons} >/dev/null 2>&1 || :
if %{is_booted}; then
    systemctl daemon-reload
    if [ "$1" -gt 1 ]; then systemctl try-restart %{units}; else systemctl start %{daemons}; fi || :
fi

# While systemd still has the old package's units, and again once they are gone.
%triggerun -n aet -- aet < 0.3.0
%{_prefix}/libexec/intel-aet/retire-drop-in >/dev/null || :

%triggerpostun -n aet -- aet < 0.3.0
%{_prefix}/libexec/intel-aet/retire-drop-in || :

%preun -n aet
if [ "$1" -eq 0 ]; then
    systemctl --no-reload disable %{units} >/dev/null 2>&1 || :
    if %{is_booted}; then
        systemctl stop %{units} || :
        [ ! -d /run/aet-follow ] || aet follow --undo || :
        rm -rf /run/aet-follow
    fi
fi

%postun -n aet
! %{is_booted} || systemctl daemon-reload || :

%post -n libaet -p /sbin/ldconfig

%postun -n libaet -p /sbin/ldconfig

%files dkms
%license COPYING
%doc Documentation/install.md
%config(noreplace) %{_sysconfdir}/intel-aet.conf
%{source}
%{_prefix}/libexec/intel-aet/mount-aetfs
%{_prefix}/libexec/intel-aet/selinux-policy
%{_datadir}/selinux/packages/intel-aet.cil
%{_prefix}/lib/systemd/system/intel-aet*
%dir %{_prefix}/lib/firmware/intel/aet

%files -n aet
%license COPYING
%doc %{_datadir}/doc/aet
%{_bindir}/aet
%{_bindir}/aet-import-layout
%dir %{_prefix}/libexec/intel-aet
%{_prefix}/libexec/intel-aet/aet-*
%{_prefix}/libexec/intel-aet/retire-drop-in
%{_mandir}/man1/aet*
%{_datadir}/bash-completion/completions/aet
%{_datadir}/intel-aet
%{_prefix}/lib/systemd/system/aet-*
%{_prefix}/lib/sysusers.d/intel-aet.conf

%files -n libaet
%license libaet/COPYING
%doc Documentation/libaet.md
%{_libdir}/libaet.so.1

%files -n libaet-devel
%{_includedir}/aet*.h
%{_libdir}/libaet.a
%{_libdir}/libaet.so
%{_libdir}/pkgconfig/libaet.pc
%{_mandir}/man3/libaet.3*

%files -n python3-aet
%doc Documentation/libaet.md
%{python3_sitelib}/aet

%changelog
* Thu Dec 31 2026 Intelaet maintainers <maintainers@users.noreply.intelaet.example> - 0.3.0-1
- Remove the drop-in for services. NEWS.md has the other changes.

* Tue Dec 29 2026 Intelaet maintainers <maintainers@users.noreply.intelaet.example> - 0.2.0-1
- The module, the command with its daemons, and the library.
