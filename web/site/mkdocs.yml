# How MkDocs makes the front page and the manual. gather.js inherits this, and adds the folders and the table of contents.
site_name: Carom
site_description: A real-time 2D and 3D physics engine for games, in one C header or as an npm package.
copyright: Carom is under the MIT licence.
strict: true
# Every address names a file, which any static server can give.
use_directory_urls: false
theme:
  name: material
  font: false # or it would come from another host
  logo: static/logo.svg
  favicon: static/logo.svg
  palette:
    scheme: slate
  features: [navigation.sections, search.highlight]
extra_css: [static/site.css, static/front.css]
markdown_extensions:
  - attr_list
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.escapeall:
      hardbreak: true
  # Headings get the anchors that they have on GitHub, which is what the pages' links name.
  - toc:
      permalink: "#"
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
