<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/espalier/Espalier/export">
    <file>after.tex</file>
    <file>before.tex</file>
    <file>player.css</file>
    <file>player.js</file>
  </gresource>
</gresources>
