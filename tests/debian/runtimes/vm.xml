<!-- SPDX-License-Identifier: GPL-2.0-only -->
<domain type="qemu">
  <name>a-guest-with-a-name-that-is-too-long-for-systemd-to-keep-all-of-it</name>
  <memory unit="MiB">16</memory>
  <os>
    <type arch="x86_64" machine="pc">hvm</type>
    <loader type="rom">/var/lib/libvirt/images/spin.rom</loader>
  </os>
  <devices>
    <controller type="usb" model="none"/>
    <memballoon model="none"/>
  </devices>
</domain>
