behavior garden {
    needs can.
    execute { dry(Plant) -> water(Plant). }
    switch_out { say(coming) }
    switched   { whistle }
    switch_in  { say(where_was_i) }
}

@answer[priority(20)]
+bell <- move_to(gate).
