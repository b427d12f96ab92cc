town_exe = executable('qinggong-town', 'buildings.c', 'solids.c', 'town.c',
  dependencies: cc.find_library('m', required: false))

picker_dep = declare_dependency(
  link_with: static_library('picker', 'picker.c',
    dependencies: picture_dep),
  dependencies: picture_dep,
)
trip_exe = executable('qinggong-trip', 'trip.c', dependencies: [picker_dep, qinggong_dep])
