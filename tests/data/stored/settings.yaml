quality: medium
full_screen: true
interface_size: 0.85
volume: 0.2
animation_speed: 2.0
reduced_motion: true
confirm_before_placing: true
