behavior outer { execute { true -> !inner. } switch_out { say(outer_out) } switch_in { say(outer_in) } }
behavior inner { execute { true -> move_to(oak); chop(oak). } switch_out { say(inner_out) } switch_in { say(inner_in) } }
behavior urgent { priority 9. execute { true -> dodge(it); .done. } }
+alarm <- !urgent; say(phew).
