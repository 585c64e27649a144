<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-espalier">
    <comment>Attribute grammar</comment>
    <sub-class-of type="text/plain"/>
    <icon name="io.github.espalier.Espalier"/>
    <!-- An image format of Applix has the same suffix. -->
    <glob pattern="*.ag" weight="60"/>
  </mime-type>
  <mime-type type="text/x-bison">
    <comment>Bison grammar</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.y"/>
    <glob pattern="*.yy"/>
  </mime-type>
  <mime-type type="text/x-ebnf">
    <comment>EBNF grammar</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ebnf"/>
    <glob pattern="*.isoebnf"/>
  </mime-type>
  <mime-type type="application/x-jflap+xml">
    <comment>JFLAP file</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.jff"/>
    <glob pattern="*.jflap"/>
  </mime-type>
</mime-info>
