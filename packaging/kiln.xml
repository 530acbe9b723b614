<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/toml">
    <comment>TOML document</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.toml"/>
  </mime-type>
  <mime-type type="application/x-safetensors">
    <comment>Model file</comment>
    <glob pattern="*.safetensors"/>
  </mime-type>
  <mime-type type="application/x-life-pattern">
    <comment>Life pattern</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.rle"/>
  </mime-type>
</mime-info>
