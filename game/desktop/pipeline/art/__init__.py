"""Pipeline's colours, layout, prints and meshes."""
