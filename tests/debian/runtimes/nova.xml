<!-- SPDX-License-Identifier: GPL-2.0-only -->
<metadata>
  <nova:instance xmlns:nova="http://openstack.org/xmlns/libvirt/nova/1.1">
    <nova:name>mail</nova:name>
    <nova:owner>
      <nova:user uuid="85bd45c0">joe</nova:user>
      <nova:project uuid="d33b8c0e">acme</nova:project>
    </nova:owner>
  </nova:instance>
</metadata>
